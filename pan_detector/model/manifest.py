"""manifest.json: what a model folder holds and how it was made."""

import json
from pathlib import Path
from typing import Any

from pydantic import Field

from ..errors import PanDetectorError
from ..system.settings import Settings
from .head import Head
from .passages import PassageSettings
from .pipeline import Pipeline

FORMAT = 3
NAME = "manifest.json"
OTHERS = "languages"  # a subfolder, with a model of its own for texts that are not in English
FINGERPRINTS = "fingerprints.safetensors"  # of the training texts
WORDS = "words.json"  # a tokenizer's vocabulary, for undoing swaps and hyphens
ANCHORS = "anchors.safetensors"  # inputs whose scores adapting tries to keep, as NAME/GENERATION


class Manifest(Settings):
    format: int = FORMAT
    version: str
    pipeline: Pipeline
    heads: dict[str, Head]  # by method
    languages: list[str]
    training: dict[str, Any]
    passages: PassageSettings | None = None
    passages_by_language: dict[str, PassageSettings] = Field(default_factory=dict)
    stale_thresholds: bool = False  # the datastore has grown since they were set
    files: dict[str, str] = Field(default_factory=dict)  # SHA-256 by name

    def passages_in(self, language: str | None) -> PassageSettings | None:
        return self.passages_by_language.get(language or "", self.passages)


def read_manifest(folder: Path) -> dict[str, Any]:
    """As it was written, in any format up to today's."""
    path = folder / NAME
    if not path.is_file():
        raise PanDetectorError(f"{folder}: not a model folder: {NAME} is missing")
    try:
        content = dict(json.loads(path.read_bytes()))
        version = int(content["format"])
    except (ValueError, KeyError, TypeError):
        raise PanDetectorError(f"{path}: the file is damaged") from None
    if version > FORMAT:
        raise PanDetectorError(f"{folder}: model format {version} needs a later pan-detector; this one reads {FORMAT}")
    return content
