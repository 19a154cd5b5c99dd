"""Model folders of formats 1 and 2 give the numbers that their releases gave. See releases/README.md."""

import json
import math
import subprocess
from functools import cache

import pytest

from pan_detector import Detector
from pan_detector.model.folder import open_folder
from pan_detector.model.manifest import FORMAT
from pan_detector.running.methods import Options, load_all
from pan_detector.training import anchors

from .helpers import manifest_of, unavailable, write_lines
from .releases.cases import (
    FORMATS,
    HERE,
    METHODS,
    ONE_WINDOW,
    TEXTS,
    TINY,
    scores,
    shipped_methods,
    tiny_cases,
    unpack_shipped,
    unpack_tiny,
)
from .test_adapting import mean_on, new_domain

TOLERANCE = 0.005
GOLDEN = {release: json.loads((HERE / f"golden-{release}.json").read_bytes()) for release in FORMATS}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return cache(lambda version: unpack_tiny(tmp_path_factory.mktemp("tiny"), version))


def flat(value, path=""):
    """Each number or word by its path, so that a failure names it."""
    if not isinstance(value, dict | list):
        return {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {where: leaf for key, part in parts for where, leaf in flat(part, f"{path}/{key}").items()}


@pytest.mark.parametrize(("version", "case"), [(version, case) for version in TINY for case in tiny_cases(version)])
def test_a_tiny_model_gives_its_releases_numbers(version, case, tiny, monkeypatch):
    monkeypatch.setenv("PAN_DETECTOR_CACHE", str(tiny(version).parent))  # where the corpus is remembered
    found, golden = flat(tiny_cases(version)[case](tiny(version))), flat(GOLDEN[TINY[version]][case])
    # Two tokens that are all but equally likely swap ranks with the CPU's rounding.
    ranks = [path for path in golden if path.startswith("/tokens/") and path.endswith("/2")]
    swapped = [path for path in ranks if abs(found.get(path, math.inf) - golden[path]) == 1]
    assert len(swapped) <= 0.02 * len(ranks)
    assert found | {path: golden[path] for path in swapped} == pytest.approx(golden, abs=TOLERANCE)


@pytest.mark.parametrize("release", FORMATS)
def test_a_shipped_model_gives_its_releases_numbers_and_can_be_adapted(release, tmp_path):
    try:
        model = unpack_shipped(tmp_path, release)
    except (subprocess.CalledProcessError, FileNotFoundError):
        unavailable(f"this needs git and a clone whose history has {release}")
    found = {}
    for name, method in load_all(shipped_methods(release), [model], Options("cpu", "fp32")).items():
        own = method.score([TEXTS[text] for text in ONE_WINDOW])
        found[name] = {text: [score.p_machine, score.words_read] for text, score in zip(ONE_WINDOW, own, strict=True)}
    assert flat(found) == pytest.approx(flat(GOLDEN[release]["shipped"]), abs=TOLERANCE)
    manifest, folder = open_folder(model)
    assert all(own.auto_tokenizer for own in (*manifest.pipeline.lms, manifest.pipeline.encoder) if own)
    if FORMATS[release] == 2:
        probe = Detector.load(model, method="fast")._model.signals["probe"]
        widths = {method: len(manifest.heads[method].fusion.features) for method in ("fused", "fast")}
        widths["probe"] = sum(len(network["input"]) for network in probe.networks.values())
        assert {name: x.shape[1] for name, (x,) in anchors.load(folder).items()} == widths


def test_format_1s_trees_contribute_as_one(tiny):
    found = Detector.load(tiny(1)).explain(TEXTS["harbour"], ranks=False).contributions
    assert abs(found["fused-trees"]) > 0.01 and "gap" not in found


def test_adapting_format_2_to_human_texts_keeps_its_numbers_but_no_rate_for_passages(tiny, cli, tmp_path):
    data = write_lines(tmp_path / "own.jsonl", new_domain(range(5))[::2])
    cli("train", data, "--from", tiny(2), "--out", tmp_path / "model")
    assert json.loads((tmp_path / "model" / "manifest.json").read_text())["format"] == FORMAT
    old, new = (Detector.load(own).explain(TEXTS["shed"], ranks=False) for own in (tiny(2), tmp_path / "model"))
    assert old.passage_fpr is not None and new.passage_fpr is None
    for method in ("fused", "fast", "exagpt", "roberta"):
        golden = {name: GOLDEN[TINY[2]][f"score {method}"][name] for name in ONE_WINDOW}
        assert flat(scores(tmp_path / "model", method, ONE_WINDOW)) == pytest.approx(flat(golden), abs=TOLERANCE)


def test_format_2_learns_a_new_domain(tiny, cli, tmp_path):
    lines, out = new_domain(range(30)), tmp_path / "model"
    cli("train", write_lines(tmp_path / "new.jsonl", lines[:40]), "--from", tiny(2), "--out", out)
    assert 1 - mean_on(lines[40:], out) < (1 - mean_on(lines[40:], tiny(2))) / 2
    assert "rows.safetensors" not in manifest_of(out).files


@pytest.mark.parametrize("version", TINY)
def test_the_golden_numbers_would_show_a_change(version):
    golden = GOLDEN[TINY[version]]
    for method in METHODS:
        p = [p for p, words in golden[f"score {method}"].values() if words]
        assert max(p) - min(p) > (0.05 if version == 1 else TOLERANCE), method
    plain = {name: golden["score exagpt"][name] for name in ONE_WINDOW}
    assert flat(golden["extend"]["exagpt"]) != pytest.approx(flat(plain), abs=TOLERANCE)
    assert golden["explain dna-gpt familiar"]["highlights"] and golden["explain roberta harbour"]["highlights"]
    assert sum(bool(span[5]) for span in golden["explain exagpt libraries"]["spans"]) > 5  # quotations
