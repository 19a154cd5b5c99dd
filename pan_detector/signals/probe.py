"""The probe: a small network on each token's hidden states, with a logit for each kind of machine text against human.

A text's logits, a sentence's and a span's are all means of the tokens'.
"""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import numpy as safetensors

from ..exagpt.vectors import product
from ..files.writing import write_bytes
from ..networks.trace import Depth, Window
from . import gated
from .excerpt import Excerpt
from .signal import Context, Features, SentenceSignal
from .token_classes import is_grammar

FILE = "probe.safetensors"


@dataclass(frozen=True, eq=False)
class Probe(SentenceSignal):
    """Each LM that has `layers` has a network, and their logits add up.

    A network maps states through its `input` and `shift` to the gated convolutions. Its `linear` part, for other tokens
    and for those that are grammar, goes from states straight to logits. Only adapted and older models use that.
    """

    needs = Depth.STATES
    directions = (("log_odds", 1),)  # given each kind's logit, a fusion learns which source has that kind

    kinds: list[str]
    networks: Mapping[str, gated.Weights]  # by LM label

    def token_logits(self, window: Window, lm: str) -> np.ndarray:
        if (self, lm) not in window.notes:
            own, states = self.networks[lm], window.traces[lm].floats()
            logits = gated.token_logits(product(states, own["input"]) + own["shift"], [len(states)], own, product)
            if own["linear"].any():
                logits += product(states, own["linear"])[is_grammar(window, lm).astype(int), range(len(states))]
            window.notes[self, lm] = logits
        return np.asarray(window.notes[self, lm])

    def logits(self, window: Window, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """[ranges of characters, kinds]"""
        means = (window.traces[lm].averaging(starts, ends) @ self.token_logits(window, lm) for lm in self.networks)
        return np.asarray(sum(means))

    def log_odds(self, window: Window, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        return np.asarray(np.logaddexp.reduce(self.logits(window, starts, ends), 1))

    def of(self, excerpt: Excerpt) -> Features:
        means = (np.vstack([self.token_logits(own, lm) for own in excerpt.windows]).mean(0) for lm in self.networks)
        logits = np.sum([*means], 0)
        return dict(zip(self.kinds, logits, strict=True)) | {"log_odds": np.logaddexp.reduce(logits)}

    def to_bytes(self) -> bytes:
        """Weights that lose nothing by it take 16 bits."""
        arrays = {f"{lm}/{name}": x for lm, own in self.networks.items() for name, x in own.items()}
        arrays = {name: x.astype(np.float16) if (x.astype(np.float16) == x).all() else x for name, x in arrays.items()}
        arrays["kinds"] = np.frombuffer(json.dumps(self.kinds).encode(), np.uint8)
        return safetensors.save({name: np.ascontiguousarray(x) for name, x in arrays.items()})

    def save(self, folder: Path, name: str = FILE) -> None:
        write_bytes(folder / name, [self.to_bytes()])

    @classmethod
    def load(cls, context: Context, name: str = FILE) -> Self:
        arrays, networks = context.folder.arrays(name), defaultdict[str, gated.Weights](dict)
        kinds = json.loads(arrays.pop("kinds").tobytes())
        for key in sorted(arrays, key=lambda key: key.rpartition("/")):
            lm, _, part = key.rpartition("/")
            networks[lm][part] = arrays[key].astype(np.float32)
        return cls(kinds, dict(networks))
