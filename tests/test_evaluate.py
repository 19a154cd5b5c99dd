"""What `evaluate` adds to PAN's measures: comparisons, mistakes and lengths."""

import json

import numpy as np
import pytest
from scipy.stats import norm

from pan_detector.pan.measures import MEASURES, measures
from pan_detector.report import plots

from .helpers import read_csv, write_lines


@pytest.fixture
def lines(tmp_path):
    """Writes a file from its columns. The ids count from 0."""

    def write(name, **columns):
        rows = enumerate(zip(*(np.array(values, object).tolist() for values in columns.values()), strict=True))
        return write_lines(tmp_path / f"{name}.jsonl", [dict(zip(columns, row, strict=True), id=i) for i, row in rows])

    return write


@pytest.fixture
def evaluate(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(plots, "saved", lambda *_: b"")
    return lambda given, truth, *more, status=0: cli(
        "evaluate", given, truth, tmp_path / "out", "--bootstrap", 0, *more, status=status
    )


@pytest.fixture
def compared(lines, evaluate, tmp_path):
    def run(y, p, other, rounds):
        against = "--against", lines("other", label=other), "--bootstrap", rounds
        printed = evaluate(lines("answers", label=p), lines("truth", label=y), *against).out
        return json.loads((tmp_path / "out/comparison.json").read_text()), printed

    return run


def test_a_comparison_agrees_with_the_normal_test_of_paired_errors(compared):
    rng, y = np.random.default_rng(4), np.arange(300) % 2
    p = 0.2 * y + 0.8 * rng.random(300)
    other = (p + rng.normal(0, 0.02, 300)).clip(0, 1)  # so near that unpaired intervals would be ten times as wide
    found, printed = compared(y, p, other, 1000)
    for key in MEASURES:
        assert found[key]["difference"] == pytest.approx(measures(y, p, False)[key] - measures(y, other, False)[key])
    gains = (other - y) ** 2 - (p - y) ** 2
    mean, error, brier = gains.mean(), gains.std() / 300**0.5, found["brier"]
    assert (brier["low"], brier["high"]) == pytest.approx((mean - 1.96 * error, mean + 1.96 * error), abs=error / 3)
    assert brier["p"] == pytest.approx(2 * norm.sf(abs(mean) / error), abs=0.06)
    assert "mean {difference:.3f} [{low:.3f}, {high:.3f}] {p:.3f}".format(**found["mean"]) in " ".join(printed.split())


@pytest.mark.parametrize(
    ("other", "rounds", "expected"),
    [([0.1, 0.9], 99, [0, 0, 0, 1]), ([0.9, 0.1], 99, [1, 1, 1, 0.02]), ([0.9, 0.1], 0, [1, None, None, None])],
)
def test_a_comparison_at_its_extremes(other, rounds, expected, compared):
    found, _ = compared([0, 1] * 20, [0.1, 0.9] * 20, other * 20, rounds)
    assert list(found) == list(MEASURES)
    assert found["roc-auc"] == dict(zip(("difference", "low", "high", "p"), expected, strict=True))


def test_a_comparison_on_human_texts_alone(compared):
    found, _ = compared([0] * 4, [0.1] * 4, [0.1, 0.9, 0.9, 0.9], 20)
    assert (found["flagged"]["difference"], set(found["mean"].values())) == (-0.75, {None})


def test_a_run_without_a_comparison_leaves_no_earlier_one(compared, evaluate, tmp_path):
    compared([0, 1], [0.1, 0.9], [0.2, 0.8], 0)
    (tmp_path / "out/tables/evaluation-comparison.tex").write_text("edited")
    evaluate(tmp_path / "other.jsonl", tmp_path / "truth.jsonl")
    assert [path.read_text() for path in (tmp_path / "out").rglob("*comparison*")] == ["edited"]


def test_the_file_that_lacks_answers_is_named(lines, evaluate):
    files = lines("answers", label=[0.1, 0.9]), lines("truth", label=[0, 1])
    assert "other.jsonl: 1 of 2 answers are missing" in evaluate(*files, "--against", lines("other", label=[0.2])).err


@pytest.mark.parametrize("way", ["own truth", "folder", "option", "no texts"])
def test_mistakes_and_lengths(way, lines, evaluate, tmp_path):
    texts = ["=1+1 \x1b[2J[red]\nend", "b " * 49, "c " * 50, "d " * 99, "e " * 3000]
    labels, given = [0, 1, 1, 0, 1], lines("answers", label=[0.8, 0.9, 0.5, 0.2, 0.1])
    truth, dataset = lines("set/truth", label=labels), lines("set/dataset", text=texts)
    ways = {
        "own truth": [lines("labelled", label=labels, text=texts)],
        "folder": [truth.parent],
        "option": [truth, "--dataset", dataset],
        "no texts": [truth],
    }
    printed = evaluate(given, *ways[way]).out
    rows = read_csv(tmp_path / "out/mistakes.csv")
    assert [list(row.values())[:3] for row in rows] == [["4", "machine", "0.1"], ["0", "human", "0.8"]]
    assert 0 < printed.index("4: answer 0.100, truth: machine") < printed.index("0: answer 0.800, truth: human")
    lengths = json.loads((tmp_path / "out/analysis.json").read_text())["by_length"]
    if way == "no texts":
        assert (lengths, "text" in rows[0], "Give --dataset" in printed) == ({}, False, True)
        return
    assert [(row["words"], row["text"]) for row in rows] == [("3000", "e " * 2500), ("3", r"'=1+1 \x1b[2J[red]\nend")]
    assert "\n    =1+1 \\x1b[2J[red] end\n" in printed
    found = {name: (group["cases"], group["c@1"]) for name, group in lengths.items()}
    assert found == {"0 to 49": (2, 0.5), "50 to 99": (2, 0.75), "800 or more": (1, 0)}
    assert "50 to 99 words 2 1.000 0.855 0.750" in " ".join(printed.split())


def test_a_pair_shows_both_texts_and_has_the_shorter_length(lines, evaluate, tmp_path):
    truth = lines("truth", is_human=[[True, False], [False, True]])
    dataset = lines("dataset", text1=["one " * 60, "three"], text2=["two", "four"])
    printed = evaluate(lines("answers", is_human=[0.7, 0.6]), truth, "--dataset", dataset).out
    (row,) = read_csv(tmp_path / "out/mistakes.csv")
    assert list(row.values())[:-1] == ["0", "text1 is human", "0.7", "1", "one " * 60, "two"]
    assert "...\n    text2: two\n" in printed


def test_only_ten_mistakes_are_printed(lines, evaluate, tmp_path):
    printed = evaluate(lines("answers", label=np.linspace(0.6, 0.9, 12)), lines("truth", label=[0] * 12)).out
    assert (printed.count("truth: human"), len(read_csv(tmp_path / "out/mistakes.csv"))) == (10, 12)


def test_a_dataset_that_does_not_fit(lines, evaluate, tmp_path):
    given, truth = lines("answers", label=[0.9, 0.1]), lines("truth", label=[0, 1])
    pairs = lines("dataset", text1=["a"], text2=["b"])
    assert "dataset.jsonl: different years" in evaluate(given, truth, "--dataset", pairs, status=2).err
    assert "going on without the texts" in evaluate(given, tmp_path).err
    other = write_lines(tmp_path / "other.jsonl", [{"id": "x", "text": "a"}])
    assert "other.jsonl: none of its ids" in evaluate(given, truth, "--dataset", other, status=2).err
    assert "1 of 2 cases have no text" in evaluate(given, truth, "--dataset", lines("part", text=["a"])).err
    assert [row["text"] for row in read_csv(tmp_path / "out/mistakes.csv")] == ["a", ""]


def test_spellings_of_a_source_are_one_group(lines, evaluate, tmp_path):
    names = ["NEWS", "news", " Ｎews ", "blogs"]
    truth = lines("truth", label=[0, 1, 0, 1], source=names, author=names)
    evaluate(lines("answers", label=[0.1, 0.9, 0.2, 0.8]), truth, "--by", "source", "--by", "author")
    groups = json.loads((tmp_path / "out/analysis.json").read_text())["by"]
    assert {name: group["cases"] for name, group in groups["source"].items()} == {"NEWS": 3, "blogs": 1}
    assert list(json.loads((tmp_path / "out/evaluation.json").read_text())["_eval-source"]) == ["NEWS", "blogs"]
    assert len(groups["author"]) == 4


@pytest.mark.parametrize(
    ("given", "guess"),
    [
        ([0, 2, 5], "class numbers"),
        ([-1, 1, 1], "class numbers"),
        ([0, 2, 95], "percentages"),
        ([0.4, 2.5, 7], "percentages"),
        ([-3.2, 2.5, 7], None),
    ],
)
def test_answers_that_are_no_probabilities_are_called_what_they_are(given, guess, lines, evaluate):
    err = evaluate(lines("answers", label=given), lines("truth", label=[0, 1, 1])).err
    assert "outside 0 to 1" in err
    assert [name for name in ("class numbers", "percentages") if name in err] == [guess] * bool(guess)
