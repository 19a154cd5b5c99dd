"""Trains the tiny model of format 2 on format 1's networks, and packs it with its corpus. README.md says how."""

import tarfile
import tempfile
from pathlib import Path

import yaml
from cases import HERE, unpack_tiny
from make_format1 import TOPICS, anonymous, text

from pan_detector.text.words import digest
from pan_detector.training.preset import Preset
from tests.conftest import status_of
from tests.helpers import write_lines

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        scratch, default = Path(name).resolve(), Preset.named("default")
        networks = unpack_tiny(scratch).with_name("networks")
        base, instruct = str(networks / "base"), str(networks / "instruct")
        preset = {
            "lms": [{"name": base, "layers": [1, 2]}, {"name": instruct, "base": base, "layers": [2]}],
            "spans": {"dimensions": 16, "max_length": 4, "max_spans": 3000, "probe_share": 0.5},
            "kinds": {"even": {"patterns": ["generator-0"]}},
            "lengths": [30, 150, 150, 150],
            "human_odds": 2,
            **{key: getattr(default, key) for key in ("signals", "baselines", "fast", "least_weights", "max_words")},
        }
        (scratch / "preset.yml").write_text(yaml.safe_dump(preset))
        lines = [
            {"id": digest(own), "text": own, "label": label, "topic": n, "source": n % 3, "model": f"generator-{n % 2}"}
            for n in range(TOPICS)
            for label, own in enumerate((text(0, n), text(1, n)))
        ]
        options = "--preset", scratch / "preset.yml", "--roberta", networks / "bert", "--cache", scratch / "cache"
        corpus, model = write_lines(scratch / "corpus.jsonl", lines), scratch / "model"
        assert status_of("train", corpus, "--out", model, "--precision", "fp32", "--no-quotes", *options) == 0
        (model / "manifest.json").write_text((model / "manifest.json").read_text().replace(str(networks), "NETWORKS"))
        with tarfile.open(HERE / "format2.tar.xz", "w:xz") as archive:
            for path in (model, corpus):
                archive.add(path, path.name, filter=anonymous)
