# For a CPU: one small base and instruct pair, and a sampled datastore of the base LM's states.
lms:
  - name: HuggingFaceTB/SmolLM2-135M
    revision: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    layers: [6, 10, 14]
  - name: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    base: HuggingFaceTB/SmolLM2-135M
signals: [probe, ngrams, exagpt, gap, style, binoculars, instruct-gain, top-k, language]
fast: [probe, ngrams, language]
baselines: [fast-detectgpt, gltr, tfidf, ppmd, unmasking, length, dna-gpt]
least_weights: {aida: 0.07, exagpt: 0.07}
spans: {max_length: 12, dimensions: 96, probe_share: 0.7, probes: 2}
max_words: 256
lengths: [25, 35, 50, 64, 100, 130, 130, 190, 240, 240]
fusion_texts: 8000
noise: 0.12
kinds:  # The first three are often like human texts, so calibrating on them would raise the scores of those.
  base: {patterns: [base], share: 0.1, calibrated: false, signals: [binoculars, instruct-gain, top-k, language]}
  dipper: {patterns: ["*+dipper"], share: 0.03, calibrated: false, signals: [binoculars, language]}
  foreign: {patterns: [bg, es, id, pt, ru], share: 0.03, calibrated: false}
  everyday: {patterns: [claude-2026], share: 0.16}
  recent: {patterns: [recent], share: 0.3}
  rewritten: {patterns: [rewritten, paraphrased], share: 0.15}
  machine: {share: 0.23}
