import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import brier_score_loss, f1_score, roc_auc_score

from pan_detector.pan.analysis import threshold_at
from pan_detector.pan.combine import rule
from pan_detector.pan.measures import measures, ranking_score

from .helpers import read_lines, write_lines

probabilities = st.sampled_from([0.0, 0.25, 0.5, 0.75, 1.0]) | st.floats(0, 1)


@pytest.fixture
def files(tmp_path):
    scores = [0.1, 0.2, 0.3, 0.8, 0.4, 0.6, 0.7, 0.9]
    truth = [{"id": i, "label": i // 4, "model": "gpt" if i > 3 else "human", "genre": "ab"[i % 2]} for i in range(8)]
    given_answers = [{"id": i, "label": p} for i, p in enumerate(scores)]
    return write_lines(tmp_path / "answers.jsonl", given_answers), write_lines(tmp_path / "truth.jsonl", truth)


def test_equal_to_the_official_evaluators(shared, cli, tmp_path):
    cases = read_lines(shared / "eval" / "evaluator-cases.jsonl")
    assert len(cases) == 34
    for case in cases:
        paths = [write_lines(tmp_path / f"{name}.jsonl", case[name]) for name in ("answers", "truth")]
        cli("evaluate", *paths, tmp_path, "--bootstrap", 0)
        assert json.loads((tmp_path / "evaluation.json").read_text()) == case["evaluation"], case["name"]
        assert (tmp_path / "evaluation.prototext").read_text() == case["prototext"], case["name"]


@given(st.lists(st.tuples(st.integers(0, 1), probabilities), max_size=40), st.booleans())
def test_measures_agree_with_scikit_learn(cases, is_pairs):
    y, p = map(np.array, zip((0, 0.3), (1, 0.6), *cases, strict=True))
    found = measures(y, p, is_pairs)
    assert found["roc-auc"] == pytest.approx(roc_auc_score(y, p))
    assert found["brier"] == pytest.approx(1 - brier_score_loss(y, p))
    assert found["f1"] == pytest.approx(f1_score(y, p > 0.5))
    assert all(0 <= value <= 1 for value in found.values())
    assert measures(y[::-1], p[::-1], is_pairs) == pytest.approx(found)


@given(probabilities, probabilities, st.sampled_from(["difference", "odds"]))
def test_a_swapped_pair_gives_the_complement(one, other, name):
    assert rule(name)(one, other) == pytest.approx(1 - rule(name)(other, one))
    assert rule(name)(one, one) == 0.5


def test_the_pair_formulas():
    assert rule("difference")(0.9, 0.2) == pytest.approx((0.8 - 0.1 + 1) / 2)
    assert rule("odds")(0.9, 0.2) == pytest.approx(0.9 * 0.8 / (0.9 * 0.8 + 0.1 * 0.2))


@given(st.lists(probabilities, min_size=1, max_size=200), st.sampled_from([0, 0.01, 0.05, 0.5]))
def test_a_threshold_is_the_lowest_that_keeps_its_rate(scores, fpr):
    scores = np.array(scores)
    threshold = threshold_at(scores, fpr)
    assert (scores > threshold).mean() <= fpr < (scores >= threshold).mean()


def test_the_ranking_score():
    assert ranking_score([0.9, 0.8, 0.7]) == pytest.approx(0.75)


def test_operating_points_by_group(cli, files, tmp_path):
    cli("evaluate", *files, tmp_path, "--fpr", 0.25, "--by", "genre", "--bootstrap", 50)
    analysis = json.loads((tmp_path / "analysis.json").read_text())
    overall, groups = analysis["overall"], analysis["by"]["genre"]
    assert (overall["threshold"], overall["tpr"], overall["accuracy"]) == (0.3, 1.0, 0.875)
    assert {name: (group["threshold"], group["tpr"]) for name, group in groups.items()} == {
        "a": (0.3, 1),
        "b": (0.8, 0.5),
    }
    low, high = overall["intervals"]["mean"]
    assert low < overall["mean"] < high


def test_mistaken_files_are_named(cli, files, tmp_path):
    assert "wrong order" in cli("evaluate", *files[::-1], status=2).err
    pairs = write_lines(tmp_path / "pairs.jsonl", [{"id": i, "is_human": [True, False]} for i in range(8)])
    assert "different years" in cli("evaluate", files[0], pairs, status=2).err
    stranger = write_lines(tmp_path / "stranger.jsonl", [{"id": "x", "label": 0.3}])
    assert "stranger.jsonl:1: the id 'x' is not in the truth" in cli("evaluate", stranger, files[1], status=2).err


def test_missing_answers_are_counted(cli, files):
    write_lines(files[0], read_lines(files[0])[:5])
    assert "3 of 8 answers are missing" in cli("evaluate", *files).err


@pytest.mark.parametrize("command", ["evaluate", "--help"])
def test_torch_is_not_imported(files, command):
    arguments = [command, *files] if command == "evaluate" else [command]
    run = [sys.executable, "-X", "importtime", "-m", "pan_detector", *arguments]
    imported = {line.split("|")[-1].strip() for line in subprocess.check_output(run, stderr=-2, text=True).splitlines()}
    assert "typer" in imported
    assert "torch" not in imported
