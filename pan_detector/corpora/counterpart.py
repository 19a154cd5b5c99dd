"""What a publisher's reader yields."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Counterpart:
    """A machine text with the human text that it answers, both as published.

    `kind` is generated (from a prompt), continued (from the human text's first words), base (the same, by a model
    without instruction tuning), rewritten (from the human text) or paraphrased (from another machine text).
    """

    human: str
    machine: str
    source: str
    genre: str
    model: str
    kind: str
    language: str = "en"
    shares_opening: bool = False
    shares_topic: bool = True


def load_json(path: Path) -> Any:
    return json.loads(path.read_text("utf-8"))
