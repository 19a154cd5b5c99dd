# For a CPU: one small base and instruct pair, and a sampled datastore.
lms:
  - name: HuggingFaceTB/SmolLM2-135M
    revision: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    layers: [6, 12, 18, 24, 30]
  - name: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    base: HuggingFaceTB/SmolLM2-135M
    layers: [6, 12, 18, 24, 30]
encoder:
  name: google-bert/bert-base-uncased
  revision: 86b5e0934494bd15c9632b12f734a8a67f723594
signals: [gap, style, binoculars, fast-detectgpt, rank, surprisal, exagpt, probe, ngrams]
baselines: [gltr, tfidf, ppmd, unmasking, length, dna-gpt]
lengths: [50, 80, 130, 400]
# Sources of the open corpus. Essays by pupils and students are where a false accusation is likeliest.
emphasis:
  school-essays: 2
  student-essays: 2
  arxiv: 1.3
  xsum: 1.2
  writingprompts: 0.8
  yelp: 0.6
  spanish-web: 0.6
  portuguese-web: 0.6
# Generators of the open corpus that write unlike a chat model. At full weight they blur the line for all others.
generators:
  "*+dipper": 0.25
  flan-t5-xxl: 0.25
  text-davinci-003: 0.25
  gpt-neox-20b: 0.25
  gpt2-xl: 0.25
  opt-2.7b: 0.25
# A false accusation counts as two misses.
human_odds: 2
