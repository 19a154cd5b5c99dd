# For a CPU: one small base and instruct pair, and a sampled datastore of the base LM's states.
lms:
  - name: HuggingFaceTB/SmolLM2-135M
    revision: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    layers: [6, 10, 14]
  - name: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    base: HuggingFaceTB/SmolLM2-135M
signals: [probe, exagpt, gap, style, binoculars, instruct-gain, top-k]
baselines: [instant, fast-detectgpt, gltr, tfidf, ppmd, unmasking, length, dna-gpt]
least_weights: {aida: 0.07, exagpt: 0.07}
spans: {max_length: 12, dimensions: 96, probe_share: 0.95, probes: 2}
max_words: 256
lengths: [25, 35, 50, 64, 100, 130, 130, 190, 240, 240]
lm_texts: 90000
fusion_texts: 8000
noise: 0.12
other_languages: languages
kinds:  # The first two are often like human texts, so calibrating on them would raise the scores of those.
  base: {patterns: [base], share: 0.08, calibrated: false, signals: [binoculars, instruct-gain, top-k]}
  dipper: {patterns: ["*+dipper"], share: 0.03, calibrated: false, signals: [binoculars]}
  everyday: {patterns: [claude-2026], share: 0.2}
  recent: {patterns: [recent], share: 0.33}
  rewritten: {patterns: [rewritten, paraphrased], share: 0.14}
  machine: {share: 0.22}
