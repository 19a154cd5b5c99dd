"""`predict --details` and `--signals`."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pan_detector import Detector
from pan_detector.running import predicting

from . import helpers
from .helpers import CASUAL, FORMAL, STAND_IN, read_lines, stand_in, write_lines

GERMAN = "Gestern haben wir die Bienen gefüttert, weil es draußen viel zu kalt und zu nass zum Fliegen war."
KEYS = "verdict", "language", "words", "words_read", "status"


@pytest.fixture
def predict(cli, tmp_path):
    def run(rows, *more, status=0):
        cli("predict", write_lines(tmp_path / "in.jsonl", rows), tmp_path / "out", *more, status=status)
        return read_lines(tmp_path / "out/predictions.jsonl")

    return run


def test_details_and_signals_are_those_of_the_python_scores(predict, tiny_model, tmp_path):
    texts, more = ["Too short.", FORMAL, GERMAN], ["--model", tiny_model, "--method", "fast", "--format", "parquet"]
    rows = predict([{"text": text} for text in (*texts, None)], *more, "--signals", status=3)
    assert [row["status"] for row in rows] == ["too_short", "ok", "ok", "missing"]
    assert [row["language"] for row in rows[1:]] == ["en", "de", None]
    assert [bool(row["signals"]) for row in rows] == [False, True, True, False]
    for row, score in zip(rows, Detector.load(tiny_model, method="fast").score(texts), strict=False):
        assert list(row) == ["id", "label", *KEYS, "signals"]
        assert [row[key] for key in KEYS] == [getattr(score, key) for key in KEYS]
        assert row["signals"] == pytest.approx(score.signals)
    table = pq.read_table(tmp_path / "out/predictions.parquet")
    assert table["signals"].type == pa.map_(pa.string(), pa.float64())
    assert table.to_pylist(maps_as_pydicts="strict") == rows


def test_each_text_of_a_pair_has_its_own_status(predict):
    pairs = [{"text1": FORMAL, "text2": other} for other in (GERMAN, None, "FAIL")] + [{"text2": CASUAL}]
    rows = predict(pairs, "--method", STAND_IN, "--details", status=3)
    assert list(rows[0]) == ["id", "is_human", *(key + end for end in "12" for key in KEYS)]
    statuses = [("ok", "ok"), ("ok", "missing"), ("ok", "failed"), ("missing", "ok")]
    assert [(row["status1"], row["status2"]) for row in rows] == statuses
    assert [rows[0][key] for key in ("language1", "language2", "verdict1", "words2")] == ["en", "de", "unsure", 18]
    plain = predict(pairs, "--method", STAND_IN, status=3)
    assert plain == [{"id": row["id"], "is_human": row["is_human"]} for row in rows]
    assert [row["is_human"] == 0.5 for row in rows] == [False, True, True, True]


def test_a_failed_text_gets_its_details_when_it_is_scored_again(predict, monkeypatch):
    run = [{"text": "FAIL", "url": "/a"}, {"text": FORMAL}], "--method", STAND_IN, "--details", "--keep", "url"
    assert predict(*run, status=3)[0]["status"] == "failed"
    monkeypatch.setattr(helpers, "stand_in", lambda texts: [0.25] * len(texts))
    assert [(row["label"], row["status"], row["url"]) for row in predict(*run)] == [
        (0.25, "ok", "/a"),
        (stand_in([FORMAL])[0], "ok", None),
    ]


def test_finished_shards_gain_details_and_no_kept_key_is_overwritten(cli, tmp_path):
    write_lines(tmp_path / "in/a.jsonl", [{"text": FORMAL, "Language": "eng"}])
    run = "predict", tmp_path / "in", tmp_path / "out", "--method", STAND_IN
    cli(*run)
    cli(*run, "--details")
    assert read_lines(tmp_path / "out/a.predictions.jsonl")[0]["language"] == "en"
    assert "a key of that name" in cli(*run, "--details", "--keep", "Language", status=2).err


def test_only_the_latest_texts_are_remembered(predict, monkeypatch):
    scored = []
    monkeypatch.setattr(predicting, "_REMEMBERED", 40)
    monkeypatch.setattr(helpers, "stand_in", lambda texts: scored.extend(texts) or stand_in(texts))
    texts = ["rare", *(text for i in range(200) for text in ("common", str(i))), "rare"]
    rows = predict([{"text": text} for text in texts], "--method", STAND_IN)
    assert [row["label"] for row in rows] == stand_in(texts)
    assert (scored.count("common"), scored.count("rare")) == (1, 2)
