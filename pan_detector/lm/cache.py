"""Traces on disk, one checksummed file for each text and family of LMs."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

import numpy as np
from safetensors import numpy as safetensors

from ..files.writing import write_bytes
from .spec import LanguageModel
from .trace import Trace

_VERSION = 1  # of what a trace holds
_FIELDS = [field.name for field in fields(Trace)]


class TraceCache:
    def __init__(self, root: Path, family: Sequence[LanguageModel], precision: str) -> None:
        settings = [_VERSION, precision, [[m.revision, m.fingerprint, m.layers, m.max_tokens] for m in family]]
        self.folder = root / "traces" / hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:16]
        self.models = len(family)

    def _path(self, text: str) -> Path:
        name = hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:32]
        return self.folder / name[:2] / name

    def get(self, text: str) -> list[Trace] | None:
        """None for an entry that is missing or damaged."""
        try:
            content = self._path(text).read_bytes()
        except OSError:
            return None
        if hashlib.sha256(content[32:]).digest() != content[:32]:
            return None
        arrays = safetensors.load(content[32:])
        return [Trace(*(arrays[f"{m}.{name}"] for name in _FIELDS)) for m in range(self.models)]

    def put(self, text: str, traces: list[Trace]) -> None:
        arrays = {
            f"{m}.{n}": np.ascontiguousarray(getattr(trace, n)) for m, trace in enumerate(traces) for n in _FIELDS
        }
        content = safetensors.save(arrays)
        write_bytes(self._path(text), [hashlib.sha256(content).digest(), content])
