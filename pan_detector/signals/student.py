"""The student: gated convolutions over a table of token vectors, with no LM. It gives a token the probe's logits."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors import numpy as safetensors
from tokenizers import Tokenizer

from ..files.writing import write_bytes
from ..networks.trace import Window
from ..system.progress import chunked
from .excerpt import Excerpt
from .signal import Context, Features, Signal

_WEIGHTS, _TOKENIZER = "student.safetensors", "student-tokenizer.json"
_WINDOWS_AT_ONCE = 8  # so that the activations stay in the processor's cache


def neighbours(lengths: Sequence[int], layers: int) -> np.ndarray:
    """[layers, tokens, 3] for windows laid end to end. The reach doubles by layer, and stops at a window's edges."""
    ends = np.cumsum(lengths).repeat(lengths)[:, None]
    places = np.arange(len(ends))[:, None] + 2 ** np.arange(layers)[:, None, None] * np.array([-1, 0, 1])
    return np.asarray(places.clip(ends - np.repeat(lengths, lengths)[:, None], ends - 1))


@dataclass(frozen=True, eq=False)
class Student(Signal):
    """Its `weights` are `table` (in 8 bits) with its `scales`, `convolutions`, `biases`, `output` and `bias`."""

    directions = (("", 1),)

    tokenizer: Tokenizer
    weights: dict[str, np.ndarray]

    def token_logits(self, ids: np.ndarray, lengths: Sequence[int]) -> Any:
        own = self.weights
        x, places = own["table"][ids] * own["scales"][ids], neighbours(lengths, len(own["biases"]))
        for near, convolution, bias in zip(places, own["convolutions"], own["biases"], strict=True):
            normed = x * (np.einsum("tw,tw->t", x, x)[:, None] / x.shape[1] + 1e-6) ** -0.5
            value, gate = normed.take(near, 0).reshape(len(x), -1) @ convolution + bias
            x += value * np.maximum(gate, 0, out=gate)
        return x @ own["output"] + own["bias"]

    def read(self, windows: Sequence[Window]) -> None:
        """Each window remembers the sum of its tokens' logits, and their number."""
        self.tokenizer.encode_special_tokens = True  # one that is written out is plain characters
        for chunk in chunked((own for own in windows if self not in own.notes), _WINDOWS_AT_ONCE):
            found = self.tokenizer.encode_batch_fast([own.text for own in chunk], add_special_tokens=False)
            lengths = list(map(len, ids := [own.ids or [0] for own in found]))
            sums = np.add.reduceat(self.token_logits(np.concatenate(ids), lengths), np.cumsum([0, *lengths[:-1]]))
            for window, total, length in zip(chunk, sums, lengths, strict=True):
                window.notes[self] = total, length

    def log_odds(self, windows: Sequence[Window]) -> float:
        totals, lengths = zip(*(window.notes[self] for window in windows), strict=True)
        return float(np.logaddexp.reduce(sum(totals) / sum(lengths)))

    def measure(self, excerpts: Sequence[Excerpt]) -> list[Features]:
        self.read([window for excerpt in excerpts for window in excerpt.windows])
        return [{"log_odds": self.log_odds(excerpt.windows)} for excerpt in excerpts]

    def save(self, folder: Path) -> None:
        write_bytes(folder / _WEIGHTS, [safetensors.save(self.weights)])
        write_bytes(folder / _TOKENIZER, [self.tokenizer.to_str().encode()])

    @classmethod
    def load(cls, context: Context) -> Self:
        return cls(Tokenizer.from_buffer(context.folder.read(_TOKENIZER)), context.folder.arrays(_WEIGHTS))
