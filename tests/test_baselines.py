"""Each baseline against an independent computation. Binoculars and Fast-DetectGPT are in test_traces.py."""

import math
import subprocess
import sys
from itertools import permutations

import numpy as np
import pyppmd
import pytest
import torch
import transformers
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.svm import LinearSVC

from pan_detector import Detector
from pan_detector.networks.hardware import Hardware
from pan_detector.networks.reader import Reader
from pan_detector.networks.trace import Depth
from pan_detector.networks.tracer import Tracer
from pan_detector.running.methods import METHODS, Options, load_all
from pan_detector.signals import dna_gpt, unmasking
from pan_detector.signals.ppmd import Ppmd
from pan_detector.signals.roberta import shapley
from pan_detector.signals.statistics import Gltr
from pan_detector.training.preset import Preset

from .conftest import status_of
from .helpers import CASUAL, ESSAY, FORMAL, ROOT, answers, excerpt, preset_with, read_lines, write_lines
from .oracle import plain_traces

FP32 = Hardware.choose("cpu", "fp32")


@pytest.fixture(scope="module")
def lms(tiny_preset):
    return Preset.named(str(tiny_preset)).lms


@pytest.fixture(scope="module")
def model(tiny_preset, tiny_encoder, corpus_file, tmp_path_factory):
    """With every baseline, and the tiny encoder in RoBERTa's place."""
    folder = tmp_path_factory.mktemp("baselines")
    preset = preset_with(tiny_preset, folder, baselines=[n for n in METHODS[2:] if n not in ("aida", "roberta")])
    options = "--preset", preset, "--roberta", tiny_encoder, "--max-texts", 24
    assert status_of("train", corpus_file, "--out", folder / "model", *options) == 0
    return folder / "model"


def test_gltr(lms):
    columns = plain_traces(lms[:1], FORMAL)[0][0]
    ratios, ranks = np.exp(-columns["gap"][1:]), columns["rank"][1:]
    expected = [np.mean((low < ranks) & (ranks <= high)) for low, high in ((0, 10), (10, 100), (100, 1e3), (1e3, 1e9))]
    expected += [np.mean(np.minimum(ratios // 0.1, 9) == i) for i in range(10)]
    Reader(lms[:1], FP32).read((read := excerpt(FORMAL)).full_windows, Depth.STATISTICS)
    assert list(Gltr().of(read).values()) == pytest.approx(expected, abs=0.011)


def test_ppmd():
    once, twice = (len(pyppmd.compress(text.encode())) for text in (FORMAL, FORMAL * 2))
    assert Ppmd().of(excerpt(FORMAL * 2))["cosine"] == pytest.approx(2 - twice / once)
    assert Ppmd().of(excerpt(FORMAL + CASUAL))["cosine"] < 0.3 < 0.7 < 2 - twice / once


def test_unmasking_agrees_with_scikit_learn():
    x, y = unmasking.chunks(ESSAY)
    assert x.shape == (120, 200)
    x = x + np.random.default_rng(0).normal(0, 2, x.shape)  # harder, so that the curve falls
    found, expected = unmasking.curve(x, y), []
    reference = LinearSVC(fit_intercept=False, max_iter=100_000)
    np.testing.assert_allclose(unmasking.svm(x, y, y == y), reference.fit(x, y).coef_[0], atol=2e-3)
    for _ in range(35):
        expected.append(cross_val_score(reference, x, y, cv=PredefinedSplit(np.arange(120) // 2 % 10)).mean())
        order = np.argsort(reference.fit(x, y).coef_[0])
        x = np.delete(x, [*order[:2], *order[-2:]], 1)
    assert expected[0] > expected[-1] + 0.2
    assert np.abs(np.subtract(found, expected)).mean() < 0.03


def test_tfidf_is_scikit_learns_pipeline(model):
    stored, held = Detector.load(model, method="tfidf")._model.signals["tfidf"], read_lines(model / "passages.jsonl")
    texts = {line["digest"]: " ".join(p["text"] for p in held if p["digest"] == line["digest"]) for line in held}
    counter = TfidfVectorizer(ngram_range=(1, 4), max_features=1000)
    svm = LinearSVC(C=0.2).fit(counter.fit_transform(texts.values()), [int(name[-1]) for name in texts])
    found = [own["score"] for own in stored.measure([excerpt(FORMAL), excerpt(CASUAL)])]
    assert found == pytest.approx(svm.decision_function(counter.transform([FORMAL, CASUAL])), abs=0.01)
    assert found[0] > 0 > found[1]


def test_length_sees_past_what_is_read(model):
    longer, shorter = Detector.load(model, method="length").score([ESSAY + " " * 9000, ESSAY])
    assert longer.words_read == shorter.words_read
    assert longer.p_machine > shorter.p_machine


def test_dna_gpts_score():
    found = dna_gpt.overlap("a b c d e f", ["A b c d e, x y z", "q r"])
    assert found["bscore"] == pytest.approx((4 * math.log(4) * 2 / 3 + 5 * math.log(5) * 1 / 2) / 8 / 2)
    assert (found["1-grams"], found["2-grams"]) == pytest.approx((5 / 6 / 2, 4 / 5 / 2))


def test_dna_gpt_continues_as_transformers_does(lms, monkeypatch):
    writer = dna_gpt.DnaGpt(Reader(lms, FP32)).writer()
    half, written = dna_gpt.regenerate([FORMAL], *writer)[0]
    assert len(set(written)) == 5
    assert dna_gpt.regenerate([FORMAL[:-3], FORMAL], *writer)[1] == (half, written)
    monkeypatch.setattr(dna_gpt, "TEMPERATURE", 1e-6)
    tokenizer = transformers.AutoTokenizer.from_pretrained(lms[1].name)
    prompt = [0, *tokenizer(FORMAL[: half.start], add_special_tokens=False)["input_ids"]]
    options = {"do_sample": False, "max_new_tokens": len(prompt) - 1, "suppress_tokens": tokenizer.all_special_ids}
    greedy = transformers.AutoModelForCausalLM.from_pretrained(lms[1].name).generate(torch.tensor([prompt]), **options)
    assert set(dna_gpt.regenerate([FORMAL], *writer)[0][1]) == {tokenizer.decode(greedy[0, len(prompt) :])}


def test_a_classifier_by_name_is_transformers_pipeline(model, cli, tmp_path):
    dataset = write_lines(tmp_path / "in.jsonl", [{"id": 0, "text": FORMAL}])
    cli("predict", dataset, tmp_path / "out", "--method", f"roberta={model / 'roberta'}", "--precision", "fp32")
    (labels,) = transformers.pipeline("text-classification", str(model / "roberta"), top_k=None, device="cpu")(FORMAL)
    assert answers(tmp_path / "out")[0] == pytest.approx({x["label"]: x["score"] for x in labels}["machine"], abs=1e-4)


def test_shapley_values():
    def value(present):
        return 3.0 * present[0] + 2.0 * present[1] * present[2] + 4.0 * present[0] * present[2] * present[3]

    exact = np.zeros(4)
    for order in map(list, permutations(range(4))):
        exact[order] += np.diff([value(np.isin(range(4), order[:n])) for n in range(5)]) / 24
    assert shapley(value, 4, 200) == pytest.approx(exact, abs=0.2)
    assert shapley(value, 4, 1).sum() == pytest.approx(9)


def test_all_methods_share_one_trace(model, monkeypatch):
    read, trace = [], Tracer.trace
    monkeypatch.setattr(Tracer, "trace", lambda self, own, *more: read.extend(own) or trace(self, own, *more))
    scores = [method.score([FORMAL, ""]) for method in load_all(METHODS, [model], Options()).values()]
    assert [window.text for window in read] == [FORMAL]
    assert all(0 < formal.p_machine < 1 and empty.p_machine == 0.5 for formal, empty in scores)


def test_robertas_evidence(model, cli, tmp_path):
    text = f"**{FORMAL}**"
    highlights = Detector.load(model, method="roberta").explain(text).highlights
    assert " ".join(text[h.start : h.end] for h in highlights) == FORMAL
    assert len({h.value for h in highlights}) == 12
    (tmp_path / "in.txt").write_text(text)
    cli("explain", tmp_path / "in.txt", "--model", model, "--method", "roberta", "--html", tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text().count('title="SHAP value') == 12


def test_a_method_without_a_network_imports_no_torch(model, tmp_path):
    script = """
import contextlib, sys
from pan_detector import Detector
from pan_detector.cli import main

model, out = sys.argv[1:]
for method in "tfidf", "length", "ppmd":
    assert Detector.load(model, method=method).score(["word " * 20])[0].words_read == 20
    with contextlib.suppress(SystemExit):
        main(["predict", "tests/data/texts.jsonl", f"{out}/{method}", "--model", model, "--method", method])
print(*{"torch", "transformers"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script, model, tmp_path], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (0, ""), done.stderr
    assert all(len(set(answers(tmp_path / method).values())) > 1 for method in ("tfidf", "length", "ppmd"))
