"""Trains the tiny model of format 1, and packs it with its networks. README.md says how to run it."""

import json
import random
import tarfile
import tempfile
from pathlib import Path

import torch
import transformers
import yaml

from pan_detector.training.preset import Preset
from tests import tiny
from tests.conftest import status_of
from tests.helpers import ESSAY, EXAMPLES, write_lines

FORMAL, CASUAL = ([text for name, text in EXAMPLES.items() if name.endswith(kind)] for kind in ("formal", "casual"))
TOPICS = 260  # early stopping is fitted only on 200 long texts of each class
WEIGHTS = {  # as trained, these are too small or too large for a fault in their signals to show
    ("fused", "probe/score"): 0.3,
    ("fast-detectgpt", "fast-detectgpt/base/curvature"): 0.05,
    ("ppmd", "ppmd/cosine"): 15,
    ("roberta", "roberta/score"): 100,
}


def tuned(folder, steps):
    """An LM that knows the formal examples a little. Under a random one, most methods would get a weight of 0."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny.causal_lm(folder, "llama"))
    model = transformers.AutoModelForCausalLM.from_pretrained(folder)
    optimiser = torch.optim.AdamW(model.parameters(), 3e-3)
    for text in [ESSAY, *FORMAL] * steps:
        ids = tokenizer(text, return_tensors="pt")["input_ids"]
        model(ids, labels=ids).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    model.save_pretrained(folder)
    return str(folder)


def text(label, topic):
    """Runs of words from both kinds of example. The classes overlap, so that scores keep away from 0 and 1."""
    rng, words = random.Random(f"{label} {topic}"), []
    share, length = rng.gauss(0.3 + 0.4 * label, 0.15), 30 if topic % 5 == 0 else 130 + 10 * label + topic % 40
    while len(words) < length:
        pool = rng.choice([ESSAY, *FORMAL] if rng.random() < share else CASUAL).split()
        words += pool[rng.randrange(len(pool)) :][:6]
    return " ".join(words)


def train(scratch):
    networks = scratch / "networks"
    base, instruct = tuned(networks / "base", 20), tuned(networks / "instruct", 30)
    default = Preset.named("default")
    preset = {
        "lms": [{"name": base, "layers": [1, 2]}, {"name": instruct, "base": base, "layers": [2]}],
        "encoder": {"name": tiny.encoder(networks / "bert")},
        "spans": {"dimensions": 16, "max_length": 6, "max_spans": 4000},
        "signals": default.signals,
        "baselines": default.baselines,
    }
    (scratch / "preset.yml").write_text(yaml.safe_dump(preset))
    lines = [
        {"id": f"{topic}-{label}", "text": text(label, topic), "label": label, "topic": topic, "source": topic % 3}
        for topic in range(TOPICS)
        for label in (0, 1)
    ]
    options = "--preset", scratch / "preset.yml", "--roberta", networks / "bert", "--cache", scratch / "cache"
    data = write_lines(scratch / "data.jsonl", lines)
    assert status_of("train", data, "--out", scratch / "model", "--precision", "fp32", *options) == 0


def adjust(scratch):
    path = scratch / "model" / "manifest.json"
    manifest = json.loads(path.read_text().replace(str(scratch / "networks"), "NETWORKS"))
    for (head, feature), weight in WEIGHTS.items():
        assert feature in manifest["heads"][head]["weights"]
        manifest["heads"][head]["weights"][feature] = weight
    path.write_text(json.dumps(manifest, indent=2) + "\n")


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def pack(scratch):
    with tarfile.open(Path(__file__).with_name("format1.tar.xz"), "w:xz") as archive:
        for name in ("model", "networks"):
            archive.add(scratch / name, name, filter=anonymous)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for step in (train, adjust, pack):
            step(Path(folder).resolve())
