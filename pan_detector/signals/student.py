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
from . import gated
from .excerpt import Excerpt
from .signal import Context, Features, Signal

_WEIGHTS, _TOKENIZER = "student.safetensors", "student-tokenizer.json"
_WINDOWS_AT_ONCE = 8  # so that the activations stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Student(Signal):
    """Its `weights` are those of the convolutions, and the `table` in 8 bits with its `scales`."""

    directions = (("", 1),)

    tokenizer: Tokenizer
    weights: gated.Weights

    def token_logits(self, ids: np.ndarray, lengths: Sequence[int]) -> Any:
        return gated.token_logits(self.weights["table"][ids] * self.weights["scales"][ids], lengths, self.weights)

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
