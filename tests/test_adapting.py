"""`train --from`."""

import json

import numpy as np
import pytest

from pan_detector import Detector
from pan_detector.pan.measures import pan_mean

from .format1.cases import unpack_tiny
from .helpers import manifest_of, synthetic_corpus, synthetic_text, write_lines


def new_domain(seeds):
    """Both classes use the words that the model takes for a machine's. Human texts now shout."""
    texts = ((seed, label, synthetic_text(1, f"new {seed} {label}")) for seed in seeds for label in (0, 1))
    return [
        {"id": f"{seed}-{label}", "text": text if label else text.replace(" ", "! "), "label": label}
        for seed, label, text in texts
    ]


def mean_on(lines, model):
    scores = Detector.load(model).score([line["text"] for line in lines])
    return pan_mean(np.array([line["label"] for line in lines]), np.array([s.p_machine for s in scores]), False)


def test_it_learns_a_new_domain_and_keeps_the_old(tiny_model, cli, tmp_path):
    before, out = manifest_of(tiny_model), tmp_path / "adapted"
    done = cli("train", write_lines(tmp_path / "new.jsonl", new_domain(range(25))), "--from", tiny_model, "--out", out)
    assert "fused, before" in done.out and "fused, after" in done.out
    assert manifest_of(tiny_model) == before
    unseen, old = new_domain(range(100, 120)), synthetic_corpus(60)[80:]
    assert 1 - mean_on(unseen, out) < (1 - mean_on(unseen, tiny_model)) / 2
    assert mean_on(old, out) > mean_on(old, tiny_model) - 0.05
    cli("train", tmp_path / "new.jsonl", "--from", out, "--out", out)
    assert manifest_of(out).training["adapted_to"] == [{"human": 25, "machine": 25}] * 2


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
