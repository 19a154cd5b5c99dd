import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import brier_score_loss, f1_score, roc_auc_score

from pan_detector import __version__
from pan_detector.pan.analysis import threshold_at
from pan_detector.pan.combine import rule
from pan_detector.pan.measures import measures, ranking_score
from pan_detector.report import plots

from .helpers import STAND_IN, read_csv, read_lines, write_lines

probabilities = st.sampled_from([0.0, 0.25, 0.5, 0.75, 1.0]) | st.floats(0, 1)


@pytest.fixture
def files(tmp_path):
    scores = [0.1, 0.2, 0.3, 0.8, 0.4, 0.6, 0.7, 0.9]
    truth = [{"id": i, "label": i // 4, "model": "gpt" if i > 3 else "human", "genre": "ab"[i % 2]} for i in range(8)]
    given_answers = [{"id": i, "label": p} for i, p in enumerate(scores)]
    return write_lines(tmp_path / "answers.jsonl", given_answers), write_lines(tmp_path / "truth.jsonl", truth)


def test_equal_to_the_official_evaluators(shared, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(plots, "saved", lambda *_: b"")  # 136 pictures would take most of the time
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


def test_a_group_with_one_class_shows_its_share_and_no_mean(cli, files, tmp_path):
    printed = cli("evaluate", *files, tmp_path, "--fpr", 0.25, "--by", "model", "--bootstrap", 20).out
    machine, human = json.loads((tmp_path / "analysis.json").read_text())["by"]["model"].values()
    assert (machine["found"], machine["tpr"], human["flagged"], human["fpr"]) == (0.75, 1, 0.25, 0.25)
    assert {group[key] for group in (machine, human) for key in ("mean", "f1", "f05u")} == {None}
    assert machine["intervals"]["mean"] is None
    assert machine["intervals"]["found"][0] < 0.75 < machine["intervals"]["found"][1]
    rows = {row["group"]: row for row in read_csv(tmp_path / "tables/evaluation-measures.csv")}
    assert [rows["model gpt"][key] for key in ("mean", "found", "flagged")] == ["", "0.75", ""]
    official = json.loads((tmp_path / "evaluation.json").read_text())
    assert float(rows["all"]["mean"]) == official["mean"]
    assert official["_eval-model"]["human"]["mean"] == 0.311  # PAN's own, with its zeros
    assert "0.311" not in printed


def test_human_texts_alone_take_the_overall_threshold(cli, files, tmp_path):
    write_lines(files[1], [line | {"school": line["id"] > 1} for line in read_lines(files[1])[:4]])
    write_lines(files[0], read_lines(files[0])[:4])
    cli("evaluate", *files, tmp_path, "--fpr", 0.25, "--by", "school", "--bootstrap", 0)
    groups = json.loads((tmp_path / "analysis.json").read_text())["by"]["school"].values()
    assert [(group["threshold"], group["set_on"], group["fpr"]) for group in groups] == [(0.3, 4, 0), (0.3, 4, 0.5)]


@pytest.mark.parametrize(("first", "share"), [(True, 0.5), (False, 0.25)])
def test_pairs_in_one_order_show_the_share_answered_rightly(first, share, cli, tmp_path):
    given = write_lines(tmp_path / "a.jsonl", [{"id": i, "is_human": p} for i, p in enumerate([-1, 0.2, 0.5, 7])])
    truth = write_lines(tmp_path / "t.jsonl", [{"id": i, "is_human": [first, not first]} for i in range(4)])
    cli("evaluate", given, truth, tmp_path, "--bootstrap", 5)
    overall = json.loads((tmp_path / "analysis.json").read_text())["overall"]
    assert (overall["correct"], overall["mean"]) == (share, None)


@pytest.mark.parametrize(("fpr", "notes"), [(0.2, ["too few"] * 3), (0.25, ["", "too few", "too few"]), (0.5, None)])
def test_a_threshold_on_too_few_texts_says_so(fpr, notes, cli, files, tmp_path):
    printed = cli("evaluate", *files, tmp_path, "--fpr", fpr, "--by", "genre", "--bootstrap", 0).out
    rows = read_csv(tmp_path / "tables/evaluation-thresholds.csv")
    assert [row["set on"] for row in rows] == ["4", "2", "2"]
    assert [row.get("note") for row in rows] == (notes or [None] * 3)
    for text in (printed, (tmp_path / "tables/evaluation-thresholds.tex").read_text()):
        assert (f"needs at least {1 / fpr:.0f} human texts" in text) == bool(notes)


def test_the_signature_names_the_run_and_is_on_every_file(cli, corpus_file, tmp_path):
    cli("predict", corpus_file, tmp_path / "out", "--method", STAND_IN)
    printed = cli("evaluate", tmp_path / "out", corpus_file, tmp_path, "--bootstrap", 3, "--seed", 7).out
    signed = json.loads((tmp_path / "analysis.json").read_text())["signature"]
    assert signed.startswith(f"pan-detector:{__version__}|method:{STAND_IN}|combine:difference|answers:")
    assert signed.endswith("|cases:80|fpr:0.01|bootstrap:3|seed:7")
    assert printed.splitlines()[-1] == f"Signature: {signed}"
    written = [*tmp_path.glob("tables/[!.]*"), *tmp_path.glob("plots/[!.]*")]
    assert sorted(path.suffix for path in written) == sorted([".csv", ".tex", ".pdf", ".png"] * 2)
    assert all(signed.encode() in path.read_bytes().replace(b"\\\n", b"") for path in written)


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
