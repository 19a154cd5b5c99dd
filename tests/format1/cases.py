"""What is asked of the two frozen models. Each case returns plain numbers, through the public interface alone."""

import io
import json
import subprocess
import tarfile
from functools import partial
from pathlib import Path

from pan_detector import Detector
from pan_detector.cli import main

HERE = Path(__file__).parent
RELEASE = "150b1e2"
TEXTS = {line["id"]: line["text"] for line in map(json.loads, (HERE / "texts.jsonl").read_bytes().splitlines())}
METHODS = "fused aida exagpt binoculars fast-detectgpt gltr tfidf ppmd unmasking length dna-gpt roberta".split()  # noqa: SIM905
SLOW = "unmasking", "dna-gpt"
MODES = {"plain": {}, "raw": {"raw": True}, "thorough": {"thorough": True}}


def unpack_tiny(folder):
    with tarfile.open(HERE / "tiny.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    manifest = folder / "model" / "manifest.json"
    manifest.write_text(manifest.read_text().replace("NETWORKS", (folder / "networks").as_posix()))
    return folder / "model"


def unpack_default(folder, release=RELEASE):
    command = "git", "-c", "core.autocrlf=false", "archive", release, "models/default"
    packed = subprocess.run(command, cwd=HERE.parents[1], capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(folder, filter="data")
    return folder / "models" / "default"


def _load(model, method, mode):
    return Detector.load(model, method=method, device="cpu", precision="fp32", **MODES[mode])


def scores(model, method, mode="plain", names=tuple(TEXTS)):
    found = _load(model, method, mode).score([TEXTS[name] for name in names])
    return {
        name: {"p_machine": score.p_machine, "words": score.words, "words_read": score.words_read}
        for name, score in zip(names, found, strict=True)
    }


def evidence(model, method, name, mode="plain", ranks=False):
    found = _load(model, method, mode).explain(TEXTS[name], ranks=ranks)
    return {
        "p_machine": found.p_machine,
        "p_overall": found.p_overall,
        "verdict": found.verdict,
        "threshold": found.threshold,
        "contributions": found.contributions,
        "spans": [[span.start, span.end, span.p] for span in found.spans],
        "tokens": [[token.start, token.end, token.rank] for token in found.tokens],
        "highlights": [[mark.start, mark.end, float(mark.value)] for mark in found.highlights],
        "disguises": [list(place) for place in found.disguises],
    }


def extended(model, names=tuple(TEXTS)):
    """Scores once two of the texts are in the datastore."""
    data, out = model.with_name("added.jsonl"), model.with_name("extended")
    data.write_text("".join(json.dumps({"text": TEXTS[name], "label": 1}) + "\n" for name in ("formal", "markdown")))
    try:
        main(["extend", str(data), "--model", str(model), "--out", str(out), "--device", "cpu"])
    except SystemExit as stopped:
        assert stopped.code == 0
    return {method: scores(out, method, names=names) for method in ("fused", "exagpt")}


def _scoring(method, mode, *names):
    return {f"score {method} {mode}": partial(scores, method=method, mode=mode, names=names or tuple(TEXTS))}


def _explaining(method, name, mode="plain", ranks=False):
    return {f"explain {method} {mode} {name}": partial(evidence, method=method, name=name, mode=mode, ranks=ranks)}


def _joined(*parts):
    return {name: case for part in parts for name, case in part.items()}


CASES = {
    "tiny": _joined(
        *(_scoring(method, mode) for method in METHODS if method not in SLOW for mode in MODES),
        *(_scoring(method, mode, "short", "disguised", "over-400-words") for method in SLOW for mode in MODES),
        *(_explaining("fused", name, ranks=name in ("over-400-words", "disguised", "markdown")) for name in TEXTS),
        _explaining("fused", "disguised", "raw"),
        _explaining("fused", "familiar", "thorough"),
        *(_explaining(method, "markdown") for method in METHODS[1:]),
        _explaining("dna-gpt", "familiar"),
        {"extend": extended},
    ),
    "default": _joined(
        _scoring("fused", "plain", "short", "mixed", "over-400-words", "disguised"),
        _scoring("fused", "raw", "markdown"),
        _scoring("fused", "thorough", "mixed"),
        *(_scoring(method, "plain", "short") for method in ("binoculars", "fast-detectgpt", "gltr", "dna-gpt")),
        *(_scoring(method, "plain", "short") for method in ("aida", "exagpt")),
        *(_scoring(method, "plain", "short", "over-400-words") for method in ("tfidf", "ppmd", "unmasking", "length")),
        _explaining("fused", "markdown", ranks=True),
        {"extend": partial(extended, names=["markdown"])},
    ),
}
UNPACK = {"tiny": unpack_tiny, "default": unpack_default}
