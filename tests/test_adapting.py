"""`train --from`."""

import json
import shutil

import numpy as np
import pytest
from scipy.optimize import minimize

from pan_detector import Detector
from pan_detector.model.folder import open_folder
from pan_detector.pan.combine import logit
from pan_detector.pan.measures import pan_mean
from pan_detector.training import adapting, anchors

from .conftest import status_of
from .helpers import manifest_of, synthetic_corpus, synthetic_text, write_lines
from .releases.cases import unpack_tiny
from .test_fitting import plain_rows


def new_domain(seeds, words_of=1, mark="! "):
    """Both classes use the words of one. The texts of the class that did not use them now have a mark after each."""
    texts = ((seed, label, synthetic_text(words_of, f"new {seed} {label}")) for seed in seeds for label in (0, 1))
    return [
        {"id": f"{seed}-{label}", "text": text if label == words_of else text.replace(" ", mark), "label": label}
        for seed, label, text in texts
    ]


def mean_on(lines, model):
    scores = Detector.load(model).score([line["text"] for line in lines])
    return pan_mean(np.array([line["label"] for line in lines]), np.array([s.p_machine for s in scores]), False)


@pytest.fixture(scope="module")
def adapted(tiny_model, tmp_path_factory):
    folder, before = tmp_path_factory.mktemp("adapted"), manifest_of(tiny_model)
    data = write_lines(folder / "new.jsonl", new_domain(range(25)))
    assert status_of("train", data, "--from", tiny_model, "--out", folder / "model") == 0
    assert manifest_of(tiny_model) == before
    return folder / "model"


def test_it_learns_a_new_domain_and_keeps_the_old(tiny_model, adapted):
    unseen, old = new_domain(range(100, 120)), synthetic_corpus(60)[80:]
    assert 1 - mean_on(unseen, adapted) < (1 - mean_on(unseen, tiny_model)) / 2
    assert mean_on(old, adapted) > mean_on(old, tiny_model) - 0.05


def test_a_second_adaptation_keeps_the_first(tiny_model, adapted, cli, tmp_path):
    first, second = new_domain(range(100, 120)), new_domain(range(45), 0, "; ")
    twice = shutil.copytree(adapted, tmp_path / "twice")
    done = cli("train", write_lines(tmp_path / "second.jsonl", second[:50]), "--from", twice, "--out", twice)
    assert "fused, before" in done.out and "fused, after" in done.out
    assert manifest_of(twice).training["adapted_to"] == [{"human": 25, "machine": 25}] * 2
    assert 1 - mean_on(second[50:], twice) < (1 - mean_on(second[50:], adapted)) / 2
    once, again = (anchors.load(open_folder(model)[1]) for model in (adapted, twice))
    for name in ("probe", "fused", "fast"):  # the training's and the first adaptation's still hold a third one back
        assert len(again[name]) == 3 and all(map(np.array_equal, once[name], again[name]))
    assert mean_on(first, twice) > mean_on(first, adapted) - 0.05 > mean_on(first, tiny_model)


def test_a_correction_is_the_best_trade_between_the_new_texts_and_the_anchors():
    """Against a general optimiser, on the loss as the module describes it."""
    rng, rows = np.random.default_rng(0), plain_rows([0, 1] * 50)
    x, z, slope = rng.normal(rows.y[:, None] * [1, 0, 2], [1, 5, 1]), rng.normal(size=100), rng.uniform(0.5, 2, 100)
    kept = [rng.normal([3, 0, -1], [1, 4, 0.5], (200, 3)), rng.normal(size=(50, 3))]

    def loss(c):
        w, b = c[:3], c[3]
        fit = np.logaddexp(0, (1 - 2 * rows.y) * (z + slope * (x @ w + b))).mean()
        size = ((w * kept[0].std(0)) ** 2).sum() + (kept[0].mean(0) @ w + b) ** 2
        return fit + (adapting._ANCHOR_WEIGHT * sum(((own @ w + b) ** 2).mean() for own in kept) + 0.03 * size) / 2

    weights, bias = adapting._correction(x, z, slope, rows, kept, 0.03)(np.ones(100, bool))
    assert [*weights, bias] == pytest.approx(minimize(loss, np.zeros(4)).x, abs=1e-3)


def test_the_served_model_is_the_one_that_was_measured(adapted):
    """The summary's texts were left out of each fit, so the served model does a little better on them."""
    summary = json.loads((adapted / "summary.json").read_text())["methods"]
    assert 0 <= mean_on(new_domain(range(25)), adapted) - summary["fused, after"]["single_mean"] < 0.1


@pytest.mark.parametrize("stops_early", [False, True])
def test_thresholds_are_set_on_the_scores_that_are_served(stops_early, tiny_model, cli, tmp_path):
    """The texts are longer than what is read of them, so that each way of reading scores them differently."""
    model = shutil.copytree(tiny_model, tmp_path / "model")
    manifest = json.loads((model / "manifest.json").read_text())
    for head in manifest["heads"].values():
        head["stages"][:0] = [{"windows": 1, "full_windows": 1, "exit_bounds": [0, 0]}] * stops_early
        head["thresholds"] = [threshold | {"p_machine": 0.5} for threshold in head["thresholds"]]
    (model / "manifest.json").write_text(json.dumps(manifest))
    texts = [synthetic_text(1, f"formal person {i}", 300) for i in range(5)]
    own = write_lines(tmp_path / "own.jsonl", [{"id": i, "text": text, "label": 0} for i, text in enumerate(texts)])
    cli("train", own, "--from", model, "--out", model, "--precision", "fp32")
    for method in ("fused", "fast"):
        found = []
        for thorough in (False, True):
            detector = Detector.load(model, method=method, thorough=thorough, precision="fp32")
            found.append(detector.explain(texts[0], ranks=False).threshold)
            assert logit(found[-1]) == pytest.approx(max(logit(s.p_machine) for s in detector.score(texts)), abs=1e-3)
        assert abs(logit(found[0]) - logit(found[1])) > 0.002


def test_parts_that_do_no_better_stay(tiny_model, cli, tmp_path):
    easy = [
        {"id": f"{i}-{y}", "text": synthetic_text(y, f"easy {i}", 200), "label": y} for i in range(6) for y in (0, 1)
    ]
    cli("train", write_lines(tmp_path / "easy.jsonl", easy), "--from", tiny_model, "--out", tmp_path / "out")
    summary = json.loads((tmp_path / "out" / "summary.json").read_text())
    assert summary["kept"] is False
    old, new = manifest_of(tiny_model), manifest_of(tmp_path / "out")
    assert {name for name in old.files if new.files[name] != old.files[name]} == {"fingerprints.safetensors"}
    assert all(new.heads[method].fusion == head.fusion for method, head in old.heads.items())


def test_human_texts_alone_set_only_the_thresholds(tiny_model, cli, tmp_path):
    own = [{"id": i, "text": synthetic_text(1, f"formal person {i}"), "label": 0} for i in range(20)]
    done = cli("train", write_lines(tmp_path / "own.jsonl", own), "--from", tiny_model, "--out", tmp_path / "out")
    assert "1% false positives takes 299 human texts; there are 20" in done.err
    old, new = ([Detector.load(m).explain(x["text"], ranks=False) for x in own] for m in (tiny_model, tmp_path / "out"))
    assert [e.p_machine for e in new] == pytest.approx([e.p_machine for e in old])
    assert sum(e.verdict == "machine" for e in old) > 10
    assert sum(e.verdict == "machine" for e in new) <= 1


def test_a_few_easy_human_texts_do_not_lower_the_threshold(tiny_model, cli, tmp_path):
    own = [{"id": i, "text": synthetic_text(0, f"plain person {i}", 200), "label": 0} for i in range(6)]
    cli("train", write_lines(tmp_path / "own.jsonl", own), "--from", tiny_model, "--out", tmp_path / "out")
    old, new = (manifest_of(m).heads["fused"].threshold(0.01, 200, False) for m in (tiny_model, tmp_path / "out"))
    assert max(s.p_machine for s in Detector.load(tiny_model).score([x["text"] for x in own])) < old.p_machine
    assert (new.p_machine, new.humans, new.fpr_reached) == (old.p_machine, 6, 0)


def test_what_it_refuses(tiny_model, corpus_file, cli, tmp_path):
    out = "--out", tmp_path / "out"
    assert "needs a retrained model" in cli("train", corpus_file, "--from", unpack_tiny(tmp_path), *out, status=2).err
    assert "no --preset" in cli("train", corpus_file, "--from", tiny_model, "--preset", "paper", *out, status=2).err
    machines = write_lines(tmp_path / "machines.jsonl", synthetic_corpus(9)[1::2])
    assert "at least 5 human" in cli("train", machines, "--from", tiny_model, *out, status=2).err
    assert not (tmp_path / "out").exists()
