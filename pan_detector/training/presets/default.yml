# For a CPU: one small base and instruct pair, and a sampled datastore of the base LM's states.
lms:
  - name: HuggingFaceTB/SmolLM2-135M
    revision: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    layers: [6, 10, 14]
  - name: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    base: HuggingFaceTB/SmolLM2-135M
signals:
  [gap, style, binoculars, fast-detectgpt, instruct-gain, surprisal, rank, tail, top-k, punctuation, class-excess,
   repetition, language, exagpt, probe, ngrams]
fast: [probe, ngrams, repetition, language]
baselines: [gltr, tfidf, ppmd, unmasking, length, dna-gpt]
spans: {max_length: 12, dimensions: 96, probe_share: 0.5, probes: 2}
max_words: 256
lengths: [25, 35, 50, 64, 64, 120, 120, 180, 240]
fusion_texts: 8000
least_weights: {aida: 0.1, exagpt: 0.1}
# Kinds of machine text in the open corpus. The first three are often like human text, so calibrating on them would
# raise the scores of human texts.
kinds:
  base:
    patterns: [base]
    share: 0.11
    fusion_only: true  # the probe cannot tell them from human text, and is blurred by trying
    signals: [binoculars, fast-detectgpt, top-k, language]  # with more, the fusion learns their few sources
    calibrated: false
  dipper:  # a paraphraser whose texts, unlike the base models', show no top-k cut
    patterns: ["*+dipper"]
    share: 0.05
    fusion_only: true
    signals: [binoculars, fast-detectgpt, language]
    borrows: {base: 0.35}  # its own texts are all school essays
    calibrated: false
  foreign:
    patterns: [bg, es, id, pt, ru]
    share: 0.06
    taught_as: machine  # given them as a kind, the probe would learn to tell languages apart
    calibrated: false
  everyday: {patterns: [claude-2026], share: 0.13}
  recent: {patterns: [recent], share: 0.26}
  rewritten: {patterns: [rewritten, paraphrased], share: 0.14}
  machine: {share: 0.25}
# The open corpus has few base models, and the fusion would otherwise all but ignore them.
generators: {gpt2-xl: 1.5, opt-2.7b: 1.5, gpt-neox-20b: 1.5}
# Sources of the open corpus. Essays by pupils and students are where a false accusation is likeliest.
emphasis:
  school-essays: 1.3
  student-essays: 1.5
  speechmap: 1.3
  yelp: 0.5
  health-pages: 0.7
  peps: 0.7
  spanish-web: 0.4
  portuguese-web: 0.4
