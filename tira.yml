# Read by the build and by `pan-detector tira`, not by TIRA. See docs/submitting.md.
task: generative-ai-authorship-verification-panclef-2026
dataset: pan26-generative-ai-detection-smoke-test-20260330-training
image: pan-detector
build_args:
  DEVICE: cpu
  MODEL: models/default
build_secrets: {}
command: pan-detector predict $inputDataset/dataset.jsonl $outputDir
mount_hf_models: []
resources:
  cpus: 1
  memory_gb: 10
  gpus: 0
