"""Traces on disk, one checksummed file for each window and family of LMs."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

import numpy as np
from safetensors import numpy as safetensors

from ..files.writing import write_own
from .spec import LanguageModel
from .trace import Trace, Window

_VERSION = 3  # of what a trace holds
_FIELDS = [field.name for field in fields(Trace)]


class TraceCache:
    def __init__(self, root: Path, family: Sequence[LanguageModel], precision: str) -> None:
        settings = [_VERSION, precision, [[m.sha256, m.auto_tokenizer, m.layers, m.max_tokens] for m in family]]
        self.folder = root / "traces" / hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:16]
        self.labels = [model.label for model in family]

    def path(self, window: Window) -> Path:
        name = hashlib.sha256(window.text.encode("utf-8", "surrogatepass")).hexdigest()[:32]
        return self.folder / name[:2] / name

    def get(self, window: Window) -> None:
        """Give the window what is kept of it. A damaged entry counts as missing."""
        try:
            content = self.path(window).read_bytes()
        except OSError:
            return
        if hashlib.sha256(content[32:]).digest() == content[:32]:
            arrays = safetensors.load(content[32:])
            for m, label in enumerate(self.labels):
                if f"{m}.ends" in arrays:
                    window.traces[label] = Trace(*(arrays[f"{m}.{name}"] for name in _FIELDS))

    def put(self, window: Window) -> None:
        traces = ((m, window.traces[label]) for m, label in enumerate(self.labels) if label in window.traces)
        arrays = {f"{m}.{name}": np.ascontiguousarray(getattr(t, name)) for m, t in traces for name in _FIELDS}
        content = safetensors.save(arrays)
        write_own(self.path(window), hashlib.sha256(content).digest() + content)
