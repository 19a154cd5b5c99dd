"""`train` and `extend`, from files to a model folder."""

import json
from collections import Counter

import numpy as np
import pytest

from pan_detector import Detector
from pan_detector.corpora.local import remember
from pan_detector.files.problems import Problems
from pan_detector.networks.hardware import Hardware
from pan_detector.networks.tracer import Tracer
from pan_detector.pan.layout import Keys
from pan_detector.pan.training_data import read_labelled
from pan_detector.signals import SIGNALS, Listing
from pan_detector.text.words import digest
from pan_detector.training import job
from pan_detector.training.folds import assign

from .helpers import FORMAL, manifest_of, preset_with, read_lines, synthetic_corpus, synthetic_text, write_lines

CORPUS = synthetic_corpus(40)


def labelled(*paths):
    return read_labelled(paths, Problems(), Keys())


def test_the_model_answers_its_held_out_topics(tiny_model, cli, tmp_path):
    holdout = tiny_model / "holdout"
    topics = {line["source_id"].split("/")[1] for line in read_lines(holdout / "truth.jsonl")}
    stored = {line["digest"].split("-")[0] for line in read_lines(tiny_model / "passages.jsonl")}
    assert (len(topics), len(stored)) == (8, 32)
    assert not topics & {f"topic-{number}" for number in stored}
    for method in ("fused", "fast"):
        cli("predict", holdout, tmp_path / method, "--model", tiny_model, "--method", method)
        cli("evaluate", tmp_path / method, holdout, tmp_path, "--bootstrap", 0)
        assert json.loads((tmp_path / "evaluation.json").read_text())["roc-auc"] == 1


def test_the_summary_and_the_manifest(tiny_model):
    summary, manifest = json.loads((tiny_model / "summary.json").read_text()), manifest_of(tiny_model)
    assert summary["methods"]["fused"]["auroc"] > 0.9
    assert summary["folds_by"] == manifest.training["folds_by"] == "source"
    alpha = json.loads((tiny_model / "spans.json").read_text())["alpha"]
    assert summary["auroc_by_alpha"][str(alpha)] == max(summary["auroc_by_alpha"].values())
    assert (tiny_model / "importance.png").read_bytes().startswith(b"\x89PNG")
    assert set(summary["ablation"]) == {"nothing", *manifest.pipeline.signals}
    assert manifest.languages == ["en"]
    assert {threshold.fpr for threshold in manifest.heads["fused"].thresholds} == {0.01, 0.05}


def test_a_training_rows_features_are_those_of_scoring(tiny_preset, corpus_file, cli, tmp_path, monkeypatch):
    """With each learned signal as it was fitted for the row's fold."""
    seen, fit_heads = {}, job.fit_heads

    def watched(texts, fitted, *more):
        seen.update(fitted=fitted, heads=fit_heads(texts, fitted, *more))
        return seen["heads"]

    monkeypatch.setattr(job, "fit_heads", watched)
    options = "--preset", tiny_preset, "--precision", "fp32", "--max-texts", 30
    cli("train", corpus_file, "--out", tmp_path / "model", *options)
    model, fused = Detector.load(tmp_path / "model", precision="fp32")._model, seen["heads"]["fused"]
    rows, windows = fused.rows, set()
    for row in fused.table[:, -1]:
        model.signals.update({name: own.by_fold[rows.fold[row]] for name, own in seen["fitted"].items()})
        (judged,) = model.judge([model.excerpt(rows.excerpts[row].original)], "fused")
        np.testing.assert_allclose(fused.head.fusion.row(judged.features), fused.x[row], atol=0.01)
        windows.add(len(rows.excerpts[row].windows))
    assert windows == {1, 2}


def test_a_new_learned_signal_needs_only_its_line_in_the_table(tiny_preset, corpus_file, cli, tmp_path, monkeypatch):
    monkeypatch.setitem(SIGNALS, "toy", Listing("tests.toy:Toy", "tests.toy:fit", is_method=True))
    monkeypatch.setattr("pan_detector.training.preset._TRAINABLE", list(SIGNALS))  # it was listed on import
    preset = preset_with(tiny_preset, tmp_path, signals=["toy", "rank"])
    cli("train", corpus_file, "--out", tmp_path / "model", "--preset", preset)
    assert "toy.json" in manifest_of(tmp_path / "model").files
    for method in ("toy", "fused"):
        detector = Detector.load(tmp_path / "model", method=method)
        human, machine = (detector.explain(synthetic_text(label, "new")) for label in (0, 1))
        assert human.p_machine < 0.5 < machine.p_machine
        assert human.contributions["toy"] < 0 < machine.contributions["toy"]


def test_training_again_needs_no_lm_and_gives_the_same(
    tiny_model, tiny_preset, corpus_file, cli, tmp_path, monkeypatch
):
    monkeypatch.setattr(Tracer, "trace", None)
    command = "train", corpus_file, "--out", tmp_path / "model", "--preset", tiny_preset, "--holdout", 0.2
    assert "balanced accuracy" in cli(*command).out
    assert manifest_of(tmp_path / "model") == manifest_of(tiny_model)
    cli(*command, "--without", "probe", "--without", "exagpt", "--no-quotes")
    assert not {"probe", "exagpt"} & set(manifest_of(tmp_path / "model").pipeline.signals)
    refused = cli(
        "predict", corpus_file, tmp_path / "out", "--model", tmp_path / "model", "--method", "exagpt", status=2
    )
    assert "cannot serve the method 'exagpt'" in refused.err


@pytest.mark.parametrize("spans", [{"index": "exact"}, {"index": "ivf-pq", "rerank": True}])
def test_pan_2024s_layout_with_an_encoder_and_a_full_datastore(spans, tiny_preset, tiny_encoder, cli, tmp_path):
    for name, label in (("human", 0), ("machines/alpaca", 1)):
        lines = [{"id": f"{name[-5:]}/news/art-{i}", "text": synthetic_text(label, i)} for i in range(10)]
        write_lines(tmp_path / "data" / f"{name}.jsonl", [*lines, {"id": "x/news/failed", "text": ""}])
    assert Counter(text.topic for text in labelled(tmp_path / "data")) == {f"news/art-{i}": 2 for i in range(10)}
    spans = {"dimensions": 16, "max_length": 5, "max_spans": None, **spans}
    changes = {"signals": ["gap", "style", "exagpt"], "encoder": {"name": tiny_encoder}, "human_odds": 2}
    preset = preset_with(tiny_preset, tmp_path, spans=spans, **changes)
    cli("train", tmp_path / "data", "--out", tmp_path / "model", "--preset", preset)
    assert manifest_of(tmp_path / "model").training["folds_by"] == "topic"
    explanation = Detector.load(tmp_path / "model").explain(synthetic_text(1, 3), ranks=False)
    assert explanation.p_overall > 0.5
    # The text is in the store, though balancing the classes drops some of its spans, and most of all the long ones.
    nearest = [(span.neighbours[0], explanation.text[span.start : span.end]) for span in explanation.spans]
    assert np.mean([n.text == own and n.before + own + n.after in explanation.text for n, own in nearest]) > 0.6


def test_a_model_without_quotes_finds_the_same_words_in_the_corpus(tiny_preset, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PAN_DETECTOR_CACHE", str(tmp_path))
    texts = [(line, f"So it went. Then {line['text']}") for line in synthetic_corpus(10)]
    lines = [{**line, "id": digest(text), "text": text} for line, text in texts]
    remember(corpus := write_lines(tmp_path / "corpus.jsonl", lines))
    preset, found = preset_with(tiny_preset, tmp_path, signals=["exagpt"], lengths=[30]), []
    for flag in ("--quotes", "--no-quotes"):
        cli("train", corpus, "--out", tmp_path / "model", "--preset", preset, flag)
        spans = Detector.load(tmp_path / "model").explain(FORMAL, ranks=False).spans
        found.append([neighbour.text for span in spans for neighbour in span.neighbours])
    assert any(line["start"] > 0 for line in read_lines(tmp_path / "model" / "passages.jsonl"))
    assert found[0] == found[1] and all(found[0])


def test_pairs_come_back_as_training_data(corpus_file, cli, tmp_path):
    cli("pairs", corpus_file, tmp_path / "pairs")
    pairs, truth = (read_lines(tmp_path / "pairs" / name) for name in ("dataset.jsonl", "truth.jsonl"))
    known = {record["text"]: record for record in CORPUS}
    for pair, line in zip(pairs, truth, strict=True):
        first, second = known[pair["text1"]], known[pair["text2"]]
        assert (first["topic"], [not first["label"], not second["label"]]) == (second["topic"], line["is_human"])
    assert 5 < sum(line["is_human"][0] for line in truth) < 35
    assert {text.text: text.label for text in labelled(tmp_path / "pairs")} == {r["text"]: r["label"] for r in CORPUS}


def test_without_topics_near_duplicates_stay_together(tmp_path):
    lines = [{"id": r["id"], "text": r["text"], "label": r["label"], "genre": "news"} for r in CORPUS]
    texts = labelled(
        write_lines(tmp_path / "in.jsonl", [*lines, {"id": 0, "text": f"So {lines[0]['text']}", "label": 1}])
    )
    folds, by = assign(texts, 0)
    assert (by, texts[0].topic, folds[0]) == ("near-duplicates", texts[-1].topic, folds[-1])


def test_extending_marks_the_thresholds(tiny_model, cli, tmp_path):
    new = write_lines(tmp_path / "new.jsonl", [{"id": "new", "text": FORMAL, "label": 1, "model": "new-llm"}])
    cli("extend", new, "--model", tiny_model, "--out", tmp_path / "model")
    explanation = Detector.load(tmp_path / "model").explain(FORMAL, ranks=False)
    assert {span.neighbours[0].model for span in explanation.spans} == {"new-llm"}
    assert any("since the thresholds were set" in notice for notice in explanation.technical_notes)
    assert "nothing to add" in cli("extend", new, "--model", tmp_path / "model", "--out", tmp_path / "b", status=2).err


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"fusion_text": 20}, "fusion_text"),
        ({"spans": {"dimension": 16}}, "spans.dimension"),
        ({"kinds": {"base": {"pattern": ["base"]}}}, "kinds.base.pattern"),
        ({"kinds": {"machien": {"share": 1}}}, "'machien'"),
        *(({key: ["binocular"]}, "'binocular'") for key in ("signals", "baselines", "fast")),
        ({"least_weights": {"binocular": 0.1}}, "'binocular'"),
        ({"signals": ["fused-trees"]}, "'fused-trees'"),
    ],
)
def test_a_misspelling_in_a_preset_is_named(changes, named, tiny_preset, corpus_file, cli, tmp_path):
    preset = preset_with(tiny_preset, tmp_path, **changes)
    err = cli("train", corpus_file, "--out", tmp_path / "model", "--preset", preset, status=2).err
    assert str(preset) in err and named in err


def test_a_gated_lm_names_the_licence_step(corpus_file, cli, tmp_path, monkeypatch):
    from huggingface_hub.errors import GatedRepoError

    def refuse(*_, **__):
        raise GatedRepoError.__new__(GatedRepoError)

    monkeypatch.setattr("huggingface_hub.list_repo_files", refuse)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    err = cli("train", corpus_file, "--out", tmp_path / "model", "--preset", "paper", status=2).err
    assert "google/gemma-2b-it is gated: accept its licence" in err


@pytest.mark.parametrize("stopped_at", [4, 40], ids=["whole LMs", "first stage"])
def test_a_stopped_run_reads_only_what_is_left(stopped_at, tiny_preset, corpus_file, cli, tmp_path, monkeypatch):
    """Of 80 texts, 20 are for the fusion, and the others' states are streamed from the cache."""
    read, trace = [], Tracer.trace

    def watched(tracer, windows, depth):
        if stop and len(read) > stopped_at:
            raise KeyboardInterrupt
        read.extend(window.text for window in windows)
        trace(tracer, windows, depth)

    monkeypatch.setattr(Tracer, "trace", watched)
    monkeypatch.setattr(Hardware, "chunk", 2)
    monkeypatch.setattr("pan_detector.training.fitters.probe._FEWEST_STEPS", 1)
    preset = preset_with(tiny_preset, tmp_path, signals=["probe", "rank"], fusion_texts=20)
    command = "train", corpus_file, "--out", tmp_path / "model", "--preset", preset, "--cache", tmp_path / "cache"
    stop = True
    cli(*command, status=130)
    stop, before = False, len(read)
    assert not (tmp_path / "model").exists()
    cli(*command)
    assert 0 < before < len(read) == len(set(read)) >= 80


def test_a_pattern_that_all_but_names_a_kind_of_the_texts_is_an_error(tiny_preset, cli, tmp_path):
    def train(pattern, status):
        preset = preset_with(tiny_preset, tmp_path, signals=["length"], kinds={"own": {"patterns": [pattern]}})
        return cli("train", data, "--out", tmp_path / "model", "--preset", preset, status=status).err

    data = write_lines(tmp_path / "in.jsonl", [line | {"kind": "rewrite"} for line in synthetic_corpus(10)])
    assert "'rewirte' fits no text; is it meant to be 'rewrite'?" in train("rewirte", 2)
    train("rewr*", 0)
    assert manifest_of(tmp_path / "model").training["kinds"] == {"human": 10, "own": 10}
    train("summary", 0)
