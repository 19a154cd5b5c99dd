"""The probe: a small network on each token's hidden states, with a logit for each kind of machine text against human.

A text's logits, a sentence's and a span's are all means of the tokens'.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from safetensors import numpy as safetensors

from ..exagpt.vectors import product
from ..files.writing import write_bytes
from ..networks.trace import Depth, Window
from .excerpt import Excerpt
from .signal import Context, Features, SentenceSignal
from .token_classes import is_grammar

FILE = "probe.safetensors"


class Mlp(NamedTuple):
    """One hidden layer with ReLU. Its inputs are a token's states, and whether the token is grammar."""

    weights: np.ndarray  # [states, units]
    grammar: np.ndarray  # [units]
    bias: np.ndarray  # [units]
    output: np.ndarray  # [units, kinds]

    def __call__(self, states: np.ndarray, is_grammar: np.ndarray) -> np.ndarray:
        hidden = product(states, self.weights) + (is_grammar[:, None] * self.grammar + self.bias)
        return product(hidden.clip(0), self.output)

    def plus_linear(self, weights: np.ndarray, output: np.ndarray, gate: tuple[float, float] = (0, 0)) -> "Mlp":
        """This network plus states @ weights @ output, since relu(x) - relu(-x) is x. `gate` is (grammar, bias)."""
        grammar, bias = (np.full(2 * len(output), own) for own in gate)
        added = zip(self, (np.hstack([weights, -weights]), grammar, bias, np.vstack([output, -output])), strict=True)
        return Mlp(*(np.concatenate(p, axis, dtype=np.float32) for p, axis in zip(added, (1, 0, 0, 0), strict=True)))


@dataclass(frozen=True, eq=False)
class Probe(SentenceSignal):
    """Each LM that has `layers` has a network. Their logits add up."""

    needs = Depth.STATES
    directions = (("log_odds", 1),)  # given each kind's logit, a fusion learns which source has that kind

    kinds: list[str]
    networks: Mapping[str, Mlp]  # by LM label
    bias: np.ndarray

    def token_logits(self, window: Window, lm: str) -> np.ndarray:
        if (self, lm) not in window.notes:
            window.notes[self, lm] = self.networks[lm](window.traces[lm].floats(), is_grammar(window, lm))
        return np.asarray(window.notes[self, lm])

    def logits(self, window: Window, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """[ranges of characters, kinds]"""
        means = (window.traces[lm].averaging(starts, ends) @ self.token_logits(window, lm) for lm in self.networks)
        return np.asarray(sum(means) + self.bias)

    def log_odds(self, window: Window, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        return np.asarray(np.logaddexp.reduce(self.logits(window, starts, ends), 1))

    def of(self, excerpt: Excerpt) -> Features:
        means = (np.vstack([self.token_logits(own, lm) for own in excerpt.windows]).mean(0) for lm in self.networks)
        logits = sum(means) + self.bias
        return dict(zip(self.kinds, logits, strict=True)) | {"log_odds": np.logaddexp.reduce(logits)}

    def to_bytes(self) -> bytes:
        """Weights that lose nothing by it take 16 bits."""
        arrays = {f"{lm}/{name}": x for lm, own in self.networks.items() for name, x in own._asdict().items()}
        arrays = {name: x.astype(np.float16) if (x.astype(np.float16) == x).all() else x for name, x in arrays.items()}
        arrays |= {"bias": self.bias, "kinds": np.frombuffer(json.dumps(self.kinds).encode(), np.uint8)}
        return safetensors.save({name: np.ascontiguousarray(x) for name, x in arrays.items()})

    def save(self, folder: Path, name: str = FILE) -> None:
        write_bytes(folder / name, [self.to_bytes()])

    @classmethod
    def load(cls, context: Context, name: str = FILE) -> Self:
        arrays, labels = context.folder.arrays(name), sorted(lm.label for lm in context.reader.lms if lm.layers)
        networks = {lm: Mlp(*(arrays[f"{lm}/{field}"].astype(np.float32) for field in Mlp._fields)) for lm in labels}
        return cls(json.loads(arrays["kinds"].tobytes()), networks, arrays["bias"])
