"""The machine share of a corpus: the weight of machine text in the mixture that best explains its scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .histograms import Histograms

_DRAWS, _STEPS = 300, 300
_BORROWED = 10  # texts' worth of a wider distribution, added to the few of one genre and length


@dataclass(frozen=True)
class Share:
    """With its 95% interval."""

    share: float
    low: float
    high: float


def _normalised(counts: np.ndarray) -> np.ndarray:
    return np.asarray(counts / counts.sum(-1, keepdims=True))


class _Class:
    """The scores of human texts, or of machine texts. A distribution is [lengths, scores], and sums to 1 by length."""

    def __init__(self, genres: Mapping[str, Sequence[Sequence[int]]]) -> None:
        counts = np.array(list(genres.values()), float)
        self.overall = _normalised(counts.sum(0) + _BORROWED * _normalised(counts.sum((0, 1)) + 0.1))
        self.smoothed = counts + _BORROWED * self.overall
        self.by_genre = _normalised(self.smoothed)
        self.weights = _normalised(np.sqrt(counts.sum((1, 2))))

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        """Distributions that a genre may have, given the few texts that it was measured on."""
        return _normalised(rng.gamma(rng.choice(self.smoothed, _DRAWS, p=self.weights)) + self.overall)


def _unseen(machine: np.ndarray, human: np.ndarray) -> np.ndarray:
    """The part of the machine texts that scores like human texts, judging by the lower half of those."""
    low = human.cumsum(-1) - human < 0.5
    return np.asarray(np.minimum((machine * low).sum(-1, keepdims=True) / (human * low).sum(-1, keepdims=True), 1))


def _visible(machine: np.ndarray, human: np.ndarray) -> np.ndarray:
    """Left in, the unseen part would be inferred for every corpus, whether or not the corpus has such texts."""
    return _normalised(np.maximum(machine - _unseen(machine, human) * human, 0) + 1e-6)


def _likeliest(counts: np.ndarray, parts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weights of the distributions in `parts`, by expectation-maximisation. Leading axes are separate fits."""
    counts, parts = counts.reshape(*counts.shape[:-2], 1, -1), parts.reshape(*parts.shape[:-2], -1)
    for _ in range(_STEPS):
        weights = _normalised(weights * (parts * counts / (weights[..., None, :] @ parts)).sum(-1))
    return weights


def estimate(counts: np.ndarray, histograms: Histograms, seed: int = 0) -> Share:
    """`counts` come from `histograms.count`. The corpus may be any blend of the genres.

    The interval shows how far the share moves if the corpus is sampled again and each class is of one random genre.
    Its upper end also allows for as many unseen machine texts as training had.
    """
    rng, texts = np.random.default_rng(seed), int(counts.sum())
    human, machine = _Class(histograms.human), _Class(histograms.machine)
    genres = np.concatenate([human.by_genre, _visible(machine.by_genre, human.overall)])
    share = _likeliest(counts, genres, np.concatenate([human.weights, machine.weights]))[len(human.weights) :].sum()

    samples = rng.multinomial(texts, counts.ravel() / texts, _DRAWS).reshape(-1, *counts.shape)
    drawn = np.stack([human.draw(rng), _visible(machine.draw(rng), human.overall)], 1)
    moves = _likeliest(samples, drawn, np.ones(2))[:, 1] - share
    margin = max(1.96 * np.sqrt((moves**2).mean()), 3 / texts)  # no resample has a text of a kind that the sample lacks
    seen = 1 - counts.sum(1) @ _unseen(machine.overall, human.overall)[:, 0] / texts
    high = (share + margin) / max(seen, share + margin)
    return Share(*(round(float(own), 4) for own in (share, max(share - margin, 0), high)))
