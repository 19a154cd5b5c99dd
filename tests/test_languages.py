"""A model's part for other languages, with tiny networks and made-up texts."""

import json
import random
import shutil

import numpy as np
import pytest
import torch
import yaml

from pan_detector import Detector
from pan_detector.files.checksums import checksums
from pan_detector.networks.hardware import Hardware
from pan_detector.networks.loading import load
from pan_detector.networks.reader import Reader
from pan_detector.networks.spec import LanguageModel
from pan_detector.networks.trace import Depth, Window

from . import tiny
from .conftest import status_of
from .helpers import FORMAL, manifest_of, preset_with, read_lines, synthetic_corpus, synthetic_text, write_lines

# A casual and a formal sentence in each language, written by a model. Dutch is left out of training.
POOLS = {
    "de": (
        "gestern war ich mit meinem Hund im Wald und dann hat es halt geregnet aber wir sind trotzdem nicht heim",
        "darüber hinaus spielt die nachhaltige Entwicklung eine entscheidende Rolle für gesellschaftliche Lösungen",
    ),
    "es": (
        "ayer fui con mi hermano al río y pues nos llovió un buen rato y ya no pude ir a la casa de mi tía",
        "además el desarrollo sostenible desempeña funciones fundamentales garantizando soluciones innovadoras",
    ),
    "nl": (
        "gisteren ging ik met mijn hond naar het bos en toen regende het maar we zijn toch niet naar huis gegaan",
        "bovendien speelt duurzame ontwikkeling een cruciale rol bij het waarborgen van maatschappelijke oplossingen",
    ),
}
ENGLISH = synthetic_text(1, "new")


def text_in(language, label, seed=-1):
    return " ".join(random.Random(f"{label} {seed}").choices(POOLS[language][label].split(), k=30))


def corpus(languages, seeds=range(36)):
    return [
        {"text": text_in(code, y, i), "label": y, "topic": f"{code} {i}", "source": f"foreign-{i % 3}"}
        for code in languages
        for i in seeds
        for y in (0, 1)
    ]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return tiny.masked_lm(tmp_path_factory.mktemp("masked"))


@pytest.fixture(scope="module")
def preset(tmp_path_factory, tiny_preset, encoder):
    folder, english = tmp_path_factory.mktemp("presets"), yaml.safe_load(tiny_preset.read_text())
    others = {
        "lms": [
            {"name": english["lms"][0]["name"], "max_tokens": 16},
            {"name": encoder, "masked": True, "layers": [2]},
        ],
        "spans": english["spans"],
        "signals": ["probe", "exagpt", "gap"],
        "max_words": 128,
        "english_texts": 20,
        "left_out_languages": ["nl"],
    }
    (folder / "others.yml").write_text(yaml.safe_dump(others))
    return preset_with(tiny_preset, folder, signals=["probe", "rank"], other_languages=str(folder / "others.yml"))


@pytest.fixture(scope="module")
def model(tmp_path_factory, preset):
    folder = tmp_path_factory.mktemp("both")
    english = [{key: row[key] for key in ("text", "label", "topic", "source")} for row in synthetic_corpus(32)]
    data = write_lines(folder / "texts.jsonl", english + corpus(POOLS))
    assert status_of("train", data, "--out", folder / "model", "--preset", preset) == 0
    return folder / "model"


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_a_masked_lm_gives_the_states_of_transformers_whatever_the_batch(encoder, precision):
    spec, windows = (
        LanguageModel(name=encoder, masked=True, layers=(1, 2)),
        [Window(FORMAL[:n]) for n in range(90, 120)],
    )
    (reader := Reader([spec], Hardware.choose("cpu", precision))).read(windows, Depth.STATISTICS)
    plain = load("AutoModel", spec)
    for window in windows[::7]:
        ids = torch.tensor([[0, *reader.tracer(0).tokens(window).ids, 1]])
        states = torch.stack(plain(ids, output_hidden_states=True).hidden_states[1:], 2)[0, 1:-1].detach()
        np.testing.assert_allclose(
            window.traces[spec.label].states, states, atol=0.005 if precision == "fp32" else 0.06
        )


def test_english_texts_teach_the_other_part_but_are_not_in_its_figures(model):
    sources = manifest_of(model / "languages").training["sources"]
    assert sum(sum(own.values()) for name, own in sources.items() if not name.startswith("foreign")) == 20
    summary = json.loads((model / "languages/summary.json").read_text())
    assert set(summary["by_source"]) == {"foreign-0", "foreign-1", "foreign-2"}


@pytest.mark.parametrize("method", ["fused", "fast"])
def test_each_text_is_judged_by_the_part_for_its_language(model, method):
    texts = [text_in(code, label) for code in POOLS for label in (0, 1)]
    english, *scores = Detector.load(model, method=method).score([ENGLISH, *texts])
    assert [score.language for score in scores] == ["de", "de", "es", "es", "nl", "nl"]
    assert [score.verdict for score in scores] == ["human", "machine"] * 2 + ["unsure"] * 2
    assert [bool(score.warnings) for score in scores] == [False] * 4 + [True] * 2
    assert "It knows English, German, Spanish." in scores[-1].warnings[0]
    assert scores[:4] == Detector.load(model / "languages", method=method).score(texts[:4])
    assert english.verdict == "machine"


def test_languages_have_their_own_thresholds_and_the_left_out_one_taught_nothing(model):
    manifest = manifest_of(model / "languages")
    head = manifest.heads["fused"]
    assert manifest.languages == list(head.by_language) == ["de", "es"]
    assert {own.humans for own in head.in_language("de").thresholds} == {36}
    assert len({str(head.in_language(code).calibration) for code in ("de", "es", "pl")}) == 3
    stored = " ".join(line["text"] for line in read_lines(model / "languages/passages.jsonl"))
    assert "Hund" in stored and "hond" not in stored


def test_evidence_comes_from_that_part(model):
    found = Detector.load(model).explain(text_in("es", 1))
    assert (found.verdict, found.machine_share, set(found.contributions)) == ("machine", 1, {"probe", "exagpt", "gap"})
    assert found.p_overall > 0.5 and found.tokens
    assert any(own.text in text_in("es", 1) for span in found.spans for own in span.neighbours)


def test_english_needs_nothing_of_the_other_part(model, tmp_path):
    broken = shutil.copytree(model, tmp_path / "model")
    (broken / "languages/manifest.json").write_text("damaged")
    assert Detector.load(broken).score([ENGLISH]) == Detector.load(model).score([ENGLISH])


def test_without_the_encoder_a_text_gets_no_answer_until_it_is_there(model, encoder, cli, tmp_path):
    data = write_lines(tmp_path / "in.jsonl", [{"text": text_in("de", 1)}, {"text": ENGLISH}])
    command = "predict", data, tmp_path / "out", "--model", model, "--details"
    shutil.move(encoder, tmp_path / "away")
    try:
        assert "German. The networks for that are not on this machine" in cli(*command).err
        found = Detector.load(model).explain(text_in("de", 1))
    finally:
        shutil.move(tmp_path / "away", encoder)
    german, english = read_lines(tmp_path / "out/predictions.jsonl")
    assert (german["label"], german["status"], english["status"]) == (0.5, "no_encoder", "ok")
    assert (found.p_machine, found.status, found.verdict, found.spans) == (0.5, "no_encoder", "unsure", [])
    cli(*command)
    assert [row["verdict"] for row in read_lines(tmp_path / "out/predictions.jsonl")] == ["machine"] * 2


def test_filter_and_share_take_a_corpus_of_several_languages(model, cli, tmp_path):
    rows = [{"text": row["text"]} for row in corpus(POOLS, range(100, 110)) + synthetic_corpus(5)]
    cli("filter", data := write_lines(tmp_path / "in.jsonl", rows), tmp_path / "out", "--model", model)
    assert read_lines(tmp_path / "out/dropped/in.jsonl") == rows[1:40:2] + rows[61::2]
    found = json.loads(cli("share", data, "--model", model, "--json").out)
    assert (found["texts"], found["unjudged"]["unknown_language"]) == (50, 20)
    assert found["low"] < 0.5 < found["high"] and found["share"] == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("command", [["train", "--from"], ["extend", "--model"]])
def test_german_texts_change_only_the_part_for_them(model, cli, tmp_path, command):
    data = write_lines(tmp_path / "in.jsonl", corpus(["de"], range(100, 112)))
    cli(command[0], data, command[1], model, "--out", out := tmp_path / "model")
    assert manifest_of(out) == manifest_of(model)
    old, new = (manifest_of(folder / "languages") for folder in (model, out))
    assert new != old and new.heads["fused"].by_language["es"] == old.heads["fused"].by_language["es"]
    if command[0] == "train":
        assert {own.humans for own in new.heads["fused"].in_language("de").thresholds} == {12}
    assert [own.verdict for own in Detector.load(out).score([ENGLISH, text_in("de", 1)])] == ["machine"] * 2


def test_one_part_is_trained_again_and_the_other_stays(model, preset, cli, tmp_path):
    folder, data = shutil.copytree(model, tmp_path / "model"), write_lines(tmp_path / "in.jsonl", corpus(["de"]))
    cli("train", data, "--out", folder / "languages", "--preset", preset)
    assert manifest_of(folder / "languages").languages == ["de"]
    assert manifest_of(folder / "languages").pipeline.lms[1].masked
    assert checksums(folder).items() >= manifest_of(model).files.items()
