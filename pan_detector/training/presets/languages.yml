# For texts that are not in English: an encoder's states, and the statistics of a small LM on each window's opening.
lms:
  - name: HuggingFaceTB/SmolLM2-135M
    revision: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    max_tokens: 32
  - name: FacebookAI/xlm-roberta-base
    revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
    masked: true
    layers: [4, 6, 8]
signals: [probe, exagpt, fast-detectgpt]
fast: [probe]
least_weights: {exagpt: 0.07}
spans: {max_length: 12, dimensions: 64, max_spans: 200000, probe_share: 0.97, probes: 2}
max_words: 256
lengths: [35, 55, 70, 90, 110, 130]
lm_texts: 36000
fusion_texts: 10400
english_texts: 13000
noise: 0.05
left_out_languages: [bg, el, fi, hi, id, pl, ro, vi]
kinds:
  base: {patterns: [base, "*+dipper"], share: 0.01, signals: [fast-detectgpt]}
  everyday: {patterns: [claude-2026], share: 0.25}
  recent: {patterns: [recent], share: 0.3}
  rewritten: {patterns: [rewritten, paraphrased], share: 0.05}
  machine: {share: 0.4}
