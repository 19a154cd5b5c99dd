"""What spans are made of: a BERT encoder's tokens, as in the paper, or else words with an LM's states."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..networks.encoder import Bert
from ..networks.hardware import Hardware
from ..networks.loading import Lazy
from ..networks.spec import Encoder
from ..networks.tokenizer import Tokenizer
from ..networks.trace import Depth, Window
from ..text.words import WORD
from .vectors import product


class Units(Protocol):
    @property
    def needs(self) -> Depth:
        """How far into the LMs a window must have gone."""

    def pieces(self, windows: Sequence[Window]) -> Sequence[Window]:
        """What is embedded at a time."""

    def places(self, text: str) -> list[tuple[int, int]]: ...

    def vectors(self, window: Window) -> np.ndarray:
        """[units, width]"""


@dataclass(frozen=True)
class Words:
    lm: str  # its label
    needs = Depth.STATES

    def pieces(self, windows: Sequence[Window]) -> Sequence[Window]:
        return windows

    def places(self, text: str) -> list[tuple[int, int]]:
        return [word.span() for word in WORD.finditer(text)]

    def vectors(self, window: Window) -> np.ndarray:
        trace = window.traces[self.lm]
        return product(trace.averaging(*np.array(self.places(window.text), int).reshape(-1, 2).T), trace.floats())


class BertTokens:
    needs = Depth.WORDS

    def __init__(self, encoder: Encoder, hardware: Hardware) -> None:
        self.tokenizer, self.bert = Lazy(Tokenizer, encoder), Lazy(Bert, encoder, hardware)

    def pieces(self, windows: Sequence[Window]) -> Sequence[Window]:
        return [Window(" ".join(window.text for window in windows), windows[0].start)]

    def places(self, text: str) -> list[tuple[int, int]]:
        return self.tokenizer()(text).offsets

    def vectors(self, window: Window) -> np.ndarray:
        return self.bert().embed(self.tokenizer()(window.text).ids)
