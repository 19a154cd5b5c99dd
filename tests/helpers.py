"""Texts and small tools for the tests. Every text is model-written or generated from word lists."""

import csv
import json
import os
import random
import shutil
import subprocess
import zlib
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parent.parent
STAND_IN = "tests.helpers:stand_in"


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def answers(folder):
    lines = read_lines(folder / "predictions.jsonl")
    return {line["id"]: line.get("label", line.get("is_human")) for line in lines}


EXAMPLES = {line["id"]: line["text"] for line in read_lines(ROOT / "tests" / "data" / "texts.jsonl")}
FORMAL, CASUAL = EXAMPLES["bees-formal"], EXAMPLES["bees-casual"]
ESSAY = (ROOT / "examples" / "essay.txt").read_text()
LONG = " ".join([ESSAY, *(text for name, text in EXAMPLES.items() if name.endswith("formal"))])


def stand_in(texts):
    """A detector that needs no model, and whose score changes with any character."""
    if any("FAIL" in text for text in texts):
        raise RuntimeError("this text cannot be scored")
    return [zlib.crc32(text.encode("utf-8", "surrogatepass")) / 2**32 for text in texts]


def by_word_length(texts):
    return [min(len(text) / max(len(text.split()), 1) / 10, 1) for text in texts]


def synthetic_text(label, seed, words=40):
    """Class 1 draws on the formal examples' words, and class 0 on the casual ones'."""
    pool = " ".join(text for name, text in EXAMPLES.items() if name.endswith("formal") == bool(label)).split()
    return " ".join(random.Random(f"{label} {seed}").choices(pool, k=words))


def synthetic_corpus(topics):
    return [
        {
            "id": f"{topic}-{label}",
            "text": synthetic_text(label, topic, 110 if topic % 5 == 0 else 40),
            "label": label,
            "topic": f"topic-{topic}",
            "source": f"source-{topic % 3}",
            "model": f"generator-{topic % 2}" if label else "human",
        }
        for topic in range(topics)
        for label in (0, 1)
    ]


def excerpt(text, window=None):
    """The text as it is, in one window."""
    from pan_detector.networks.trace import Window
    from pan_detector.signals.excerpt import Excerpt
    from pan_detector.text.mapped import Mapped
    from pan_detector.text.normalise import Normalised

    windows = [window or Window(text)]
    return Excerpt.whole(text, Normalised(Mapped.of(text), []), 400).part(windows, windows)


def traced(tokens, lms=("lm",), seed=0, **columns):
    """A window of these tokens, with made-up statistics and random states."""
    import numpy as np

    from pan_detector.networks.trace import COLUMNS, Trace, Window

    rng, ends = np.random.default_rng(seed), np.cumsum(list(map(len, tokens)))
    rows = np.column_stack([np.broadcast_to(columns.get(name, 0), len(ends)) for name in COLUMNS]).astype(np.float32)
    traces = {lm: Trace(ends, rng.normal(size=(len(ends), 2, 3)).astype(np.float16), rows) for lm in lms}
    return Window("".join(tokens), traces=traces)


def manifest_of(folder):
    from pan_detector.model.folder import open_folder

    return open_folder(folder)[0]


def preset_with(tiny_preset, folder, **changes):
    (folder / "preset.yml").write_text(yaml.safe_dump(yaml.safe_load(tiny_preset.read_text()) | changes))
    return folder / "preset.yml"


def unavailable(reason):
    """Skip, except in CI."""
    (pytest.fail if os.environ.get("PAN_DETECTOR_NO_SKIPS") else pytest.skip)(reason)


def offline():
    """The start of a command that runs with loopback as its only network."""
    words = ["unshare", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*words, "true"], capture_output=True).returncode:
        unavailable("this needs root, `unshare` and `ip`")
    return words
