"""A Hugging Face sequence classifier: RoBERTa as `train` fine-tunes it, or any other by name."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
import regex
import torch

from ..errors import PanDetectorError
from ..networks.hardware import Hardware
from ..networks.loading import Lazy, load
from ..networks.spec import Checkpoint
from ..text.marks import Highlight
from ..text.words import WORD
from .excerpt import Excerpt
from .signal import Context, Features, Signal

MAX_TOKENS = 256
_HUMAN_LABEL = regex.compile(r"human|real", regex.IGNORECASE)
_PIECES, _ORDERS = 12, 2


def shapley(value: Callable[[np.ndarray], float], players: int, orders: int) -> np.ndarray:
    """Shapley values from seeded orders, each also reversed. They sum to the value of all less the value of none."""
    rng, shares = np.random.default_rng(0), np.zeros(players)
    for order in (rng.permutation(players) for _ in range(orders)):
        for way in (order, order[::-1]):
            shares[way] += np.diff([value(np.isin(np.arange(players), way[:n])) for n in range(players + 1)])
    return shares / (2 * orders)


class Classifier:
    def __init__(self, checkpoint: Checkpoint, hardware: Hardware) -> None:
        self.hardware = hardware
        config = load("AutoConfig", checkpoint)
        if not any(name.endswith("ForSequenceClassification") for name in config.architectures or ()):
            raise PanDetectorError(f"{checkpoint.name} is not a text classifier; fine-tune it with `train --roberta`")
        self.human = next((i for i, name in config.id2label.items() if _HUMAN_LABEL.search(name)), 0)
        self.tokenizer = load("AutoTokenizer", checkpoint)
        model = load("AutoModelForSequenceClassification", checkpoint, dtype=hardware.dtype)
        self.model = model.to(hardware.device).eval()
        self._encode("")  # its first call sets the tokenizer up, which threads must not do at once

    def _encode(self, text: str) -> Any:
        options = {"truncation": True, "max_length": MAX_TOKENS, "split_special_tokens": True}
        return self.tokenizer(text, return_offsets_mapping=True, **options)

    @torch.inference_mode()
    def _log_odds(self, ids: list[int]) -> float:
        logits = self.model(input_ids=torch.tensor([ids], device=self.hardware.device)).logits[0].float()
        if len(logits) == 1:
            return float(logits[0])
        return float(logits[torch.arange(len(logits)) != self.human].logsumexp(0) - logits[self.human])

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """The log-odds of machine: of every label but the one named human or real, or else the first."""
        return np.array([self._log_odds(self._encode(text)["input_ids"]) for text in texts])

    def highlights(self, text: str) -> list[Highlight]:
        """SHAP values of up to twelve runs of words. An absent run's tokens are masked."""
        encoded = self._encode(text)
        ids, ends = np.array(encoded["input_ids"]), np.array([end for _, end in encoded["offset_mapping"]])
        words = list(WORD.finditer(text, 0, int(ends.max())))
        bounds = np.linspace(0, len(words), min(_PIECES, len(words)) + 1).astype(int)
        places = [(words[first].start(), words[last - 1].end()) for first, last in pairwise(bounds)]
        piece = np.searchsorted([end for _, end in places], ends).clip(max=len(places) - 1)
        blanks = self.tokenizer.mask_token_id, self.tokenizer.unk_token_id, 0
        blank = next(token for token in blanks if token is not None)

        def value(present: np.ndarray) -> float:
            return self._log_odds(np.where(present[piece] | (ends == 0), ids, blank).tolist())

        return [
            Highlight(start=start, end=end, value=float(share), note=f"SHAP value {share:+.2f}")
            for (start, end), share in zip(places, shapley(value, len(places), _ORDERS), strict=True)
        ]


class Roberta(Signal):
    """Its fitter saves it."""

    directions = (("", 1),)

    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self._classifier = Lazy(Classifier, Checkpoint(name=str(folder)), hardware)

    def measure(self, excerpts: Sequence[Excerpt]) -> list[Features]:
        return [{"score": score} for score in self._classifier()([excerpt.text for excerpt in excerpts])]

    def highlights(self, excerpt: Excerpt) -> list[Highlight]:
        return self._classifier().highlights(excerpt.text)

    @classmethod
    def load(cls, context: Context) -> Self:
        return cls(context.folder.checked("roberta").resolve(), context.reader.hardware)
