"""`share`, and the mixture behind it."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from pan_detector import Score
from pan_detector.model.folder import open_folder
from pan_detector.model.histograms import Histograms
from pan_detector.model.mixture import estimate
from pan_detector.running import methods

from .helpers import stand_in, write, write_lines


def scores(*groups, seed=0):
    """Each group is a number of texts and the mean of their log-odds."""
    rng = np.random.default_rng(seed)
    return expit(np.concatenate([rng.normal(mean, 1.3, count) for count, mean in groups]))


def trained(human=(-3,), machine=(3,), words=100):
    """Each mean is a genre's."""
    means = [*human, *machine]
    p, genre = scores(*((500, mean) for mean in means)), np.arange(len(means)).repeat(500)
    return Histograms.of(p, np.broadcast_to(words, p.shape), (genre >= len(human)).astype(int), genre.astype(str))


def share_of(histograms, *groups, words=100, seed=1):
    p = scores(*groups, seed=seed)
    return estimate(histograms.count(p, np.full(len(p), words)), histograms)


@pytest.mark.parametrize("machines", [0, 50, 200, 500, 1000])
def test_the_share_is_found_where_the_mean_score_misleads(machines):
    found = share_of(trained([-1.5, -2], [2, 3]), (1000 - machines, -1.7), (machines, 2.5))
    assert found.share == pytest.approx(machines / 1000, abs=0.03)
    assert 0 <= found.low <= machines / 1000 <= found.high <= min(found.low + 0.35, 1)


def test_machine_texts_that_look_human_raise_only_the_upper_end():
    plain, blind = (share_of(trained(machine=own), (600, -3), (400, 3)) for own in ([3, 3, 3], [3, 3, -3]))
    assert blind.share == pytest.approx(0.4, abs=0.03)
    assert blind.high > 0.6 > 0.5 > plain.high


def test_the_interval_grows_with_the_genres_differences_and_with_few_texts():
    def width(human, texts):
        found = share_of(trained(human), (4 * texts, -3), (texts, 3))
        return found.high - found.low

    assert 1.5 * width([-3, -3, -3], 400) < min(width([-4, -3, 0.5], 400), width([-3, -3, -3], 10))
    assert share_of(trained(), (10, -5)).high >= 0.3
    useless = share_of(trained([0], [0]), (1000, 0))
    assert useless.high - useless.low > 0.8


def test_short_texts_are_set_against_short_texts():
    histograms = trained([-4, -4, -0.8], [4, 4, 0.8], np.repeat([200, 200, 30] * 2, 500))
    assert share_of(histograms, (1000, -0.8), words=30).share < 0.05


@pytest.fixture
def method(monkeypatch):
    """In place of a model: a text is its own score."""

    def score(texts):
        stand_in(texts)
        return [
            Score(p_machine=float(t or 0.5), status="ok" if t else "too_short", words=99, words_read=9) for t in texts
        ]

    histograms = trained()
    found = [methods.Method("fast", "as written", {}, score, histograms=lambda language: histograms)]
    monkeypatch.setattr(methods, "from_model", lambda *_: found)
    monkeypatch.setattr(methods.Method, "warm_up", lambda self: None)
    return found


def test_the_sample_is_drawn_from_all_shards(method, cli, tmp_path):
    for year, group in {2019: (1500, -3), 2025: (500, 3)}.items():
        rows = [{"id": 1, "text": str(p), "meta": {"year": year}} for p in scores(group)]
        write_lines(tmp_path / f"{year}.jsonl", rows)
    found, again, other = (json.loads(cli("share", tmp_path, "--json", "--seed", seed).out) for seed in (0, 0, 1))
    assert found == again != other
    assert (found["share"], found["texts"]) == (pytest.approx(0.25, abs=0.04), 1000)
    by = json.loads(cli("share", tmp_path, "--json", "--sample", 0, "--by", "meta.year").out)["by"]
    assert {year: (round(own["share"], 1), own["texts"]) for year, own in by.items()} == {
        "2019": (0, 1500),
        "2025": (1, 500),
    }


def test_what_cannot_be_judged_is_counted_apart(method, cli, tmp_path):
    rows = [{"text": text, "site": "\x1b[2J"} for text in ("", "FAIL", None)] + [{"text": "0.01", "site": "a"}]
    write_lines(write(tmp_path, {"empty.jsonl": ""}) / "a.jsonl", rows)
    found = json.loads(cli("share", tmp_path, "--json", status=3).out)
    assert (found["texts"], found["unjudged"]) == (
        1,
        {"too_short": 1, "unknown_language": 0, "no_encoder": 0, "missing": 1, "failed": 1},
    )
    lines = [line.split() for line in cli("share", tmp_path, "--by", "site", status=3).out.splitlines()]
    assert [r"\x1b[2J", "-", "-", "-", "0", "3"] in lines
    assert "0 texts were judged" in cli("share", write_lines(tmp_path / "b.jsonl", rows[:1]), status=2).err
    assert "--by year: no such key" in cli("share", tmp_path / "a.jsonl", "--by", "year", status=2).err
    method[0] = replace(method[0], histograms=lambda language: None)
    assert "retrain" in cli("share", tmp_path, status=2).err


def test_training_counts_each_left_out_text_once(tiny_model):
    heads = open_folder(tiny_model)[0].heads
    for head in heads.values():
        counted = sum(sum(map(sum, own)) for own in head.histograms.human.values())
        assert counted == sum(t.humans for t in head.thresholds if t.fpr == 0.01 and t.thorough) > 0
    assert methods.calibrated("fast", tiny_model, methods.Options()).histograms("en") == heads["fast"].histograms
