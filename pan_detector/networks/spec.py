"""Naming models and saying how they are read."""

import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from ..system.settings import Settings


class Checkpoint(Settings):
    """A Hugging Face model or a local folder. `train` pins `revision`, and sets `sha256`."""

    name: str
    revision: str | None = None
    sha256: list[str] | None = None  # of each weight file
    auto_tokenizer: bool = False  # split text as transformers does, which can differ from tokenizer.json


class LanguageModel(Checkpoint):
    """`layers` are the blocks, counted from 1, whose states are kept. `base` names an instruct model's base model.

    A `masked` LM, such as XLM-RoBERTa, gives only states.
    """

    layers: tuple[int, ...] = ()
    base: str | None = None
    max_tokens: int = Field(256, ge=16)
    masked: bool = False

    @property
    def label(self) -> str:
        return self.name.replace("\\", "/").rstrip("/").rsplit("/", 1)[-1]


class Encoder(Checkpoint):
    """A BERT model. Only its first `layer` blocks run."""

    layer: int = Field(2, ge=1)


def families(models: Sequence[LanguageModel]) -> list[list[LanguageModel]]:
    """Each LM that has no base, followed by its instruct versions."""
    return [[base, *(m for m in models if m.base == base.name)] for base in models if base.base is None]


def checkpoints(manifest: Path) -> list[Checkpoint]:
    """The networks that a model folder's manifest names. An image's build has only this module to read it with."""
    pipeline = json.loads(manifest.read_bytes())["pipeline"]
    models = filter(None, (*pipeline["lms"], pipeline["encoder"]))
    return [Checkpoint(name=own["name"], revision=own["revision"], sha256=own.get("sha256")) for own in models]
