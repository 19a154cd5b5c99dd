"""What is asked of the stored models. Each case returns plain numbers, through the public interface alone."""

import io
import json
import subprocess
import tarfile
from functools import partial
from pathlib import Path

from pan_detector import Detector
from pan_detector.cli import main
from pan_detector.corpora.local import remember

HERE = Path(__file__).parent
TEXTS = {line["id"]: line["text"] for line in map(json.loads, (HERE / "texts.jsonl").read_bytes().splitlines())}
ONE_WINDOW = "harbour", "shed", "libraries"
SHORT = "too-short", "short", *ONE_WINDOW
LONGER = "formal", "casual", "familiar"  # one window in format 1, and several in format 2
METHODS = "fused aida exagpt binoculars fast-detectgpt gltr tfidf ppmd length unmasking dna-gpt roberta".split()  # noqa: SIM905
FORMATS = {"150b1e2": 1, "e5279e6": 2, "605cd67": 2, "12f3ddd": 2, "5a98a87": 2}  # by release
TINY = {1: "150b1e2", 2: "5a98a87"}  # the release that trained the tiny model of each format


def unpack_tiny(folder, version=1):
    for number in range(1, version + 1):  # format 2 takes format 1's networks
        with tarfile.open(HERE / f"format{number}.tar.xz") as archive:
            own = [member for member in archive if number == version or not member.name.startswith("model")]
            archive.extractall(folder, own, filter="data")
    manifest = folder / "model" / "manifest.json"
    manifest.write_text(manifest.read_text().replace("NETWORKS", (folder / "networks").as_posix()))
    return folder / "model"


def unpack_shipped(folder, release):
    command = "git", "-c", "core.autocrlf=false", "archive", release, "models/default"
    packed = subprocess.run(command, cwd=HERE.parents[1], capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(folder, filter="data")
    return folder / "models" / "default"


def _load(model, method, **options):
    return Detector.load(model, method=method, device="cpu", precision="fp32", **options)


def scores(model, method, names, **options):
    found = _load(model, method, **options).score([TEXTS[name] for name in names])
    return {name: [score.p_machine, score.words_read] for name, score in zip(names, found, strict=True)}


def evidence(model, method, name, with_contributions, **options):
    if (corpus := model.with_name("corpus.jsonl")).exists():
        remember(corpus)
    found = _load(model, method, **options).explain(TEXTS[name], ranks=method == "fused")
    nearest = [(span, span.neighbours[0]) for span in found.spans if method in ("fused", "exagpt")]
    return {
        "p_overall": found.p_overall,
        "threshold": max(found.threshold, 0.5),  # the releases reported it without the floor that they applied
        "contributions": found.contributions if with_contributions else None,
        "spans": [[s.start, s.end, s.p, n.label, n.similarity, n.text, n.before] for s, n in nearest],
        "tokens": [[token.start, token.end, token.rank] for token in found.tokens],
        "highlights": [[mark.start, mark.end, float(mark.value)] for mark in found.highlights],
    }


def extended(model, **options):
    """Scores once two of the texts are in the datastore."""
    data, out = model.with_name("added.jsonl"), model.with_name("extended")
    data.write_text("".join(json.dumps({"text": TEXTS[name], "label": 1}) + "\n" for name in ("harbour", "shed")))
    try:
        main(["extend", str(data), "--model", str(model), "--out", str(out), "--device", "cpu"])
    except SystemExit as stopped:
        assert stopped.code == 0
    return {method: scores(out, method, ONE_WINDOW, **options) for method in ("fused", "exagpt")}


def tiny_cases(version):
    """Each takes the model's folder, and options for `Detector.load`."""
    methods, cases = METHODS + ["fast"] * (version == 2), {"extend": extended}
    for method in methods:
        names = ONE_WINDOW if method == "dna-gpt" else LONGER if method == "unmasking" else (*SHORT, *LONGER)
        has_trees = version == 1 and method in ("fused", "aida")  # whose contribution is now one entry
        cases[f"score {method}"] = partial(scores, method=method, names=names)
        cases[f"score {method} raw"] = partial(scores, method=method, names=["markdown"], raw=True)
        for name in {"fused": ONE_WINDOW, "exagpt": ["libraries"], "dna-gpt": ["familiar"]}.get(method, ["harbour"]):
            cases[f"explain {method} {name}"] = partial(
                evidence, method=method, name=name, with_contributions=not has_trees
            )
    if version == 2:
        cases["prior"] = partial(scores, method="fused", names=ONE_WINDOW, machine_prior=0.1)
        cases["thorough"] = partial(scores, method="fused", names=["harbour", "formal", "familiar"], thorough=True)
    return cases


def shipped_methods(release):
    """Less those that take seconds for a text. The tiny models have them."""
    return METHODS[:-3] + ["fast"] * (FORMATS[release] == 2)
