"""From a fusion's raw score to a probability, and the thresholds on that."""

import numpy as np

from ..system.settings import Settings

_SOFT_LIMIT = 6.0


def softened(z: np.ndarray) -> np.ndarray:
    """Far out, log-odds grow only logarithmically: scores keep their order and never round to 0 or 1."""
    beyond = np.maximum(np.abs(z) - _SOFT_LIMIT, 0)
    return np.asarray(z - np.sign(z) * (beyond - np.log1p(beyond)))


def probability(z: np.ndarray | float) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-softened(np.asarray(z)))))


class Calibration(Settings):
    """Log-odds as a straight line in the raw score. The line is interpolated between lengths, in log words."""

    words: list[int]
    slopes: list[float]
    intercepts: list[float]
    prior: float = 0.5  # the share of machine texts that the probabilities assume

    def line(self, words: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
        at, knots = np.log(np.maximum(words, 1)), np.log(self.words)
        return np.interp(at, knots, self.slopes), np.interp(at, knots, self.intercepts)

    def __call__(self, raw: np.ndarray, words: np.ndarray | int) -> np.ndarray:
        slope, intercept = self.line(words)
        return np.asarray(slope * raw + intercept)


class Threshold(Settings):
    """For texts of `from_words` words and more, set on `humans` human texts that their fit had not seen.

    `fpr_reached` is the rate when each fold is judged by a threshold set on the other folds, and `worst_fpr` that in
    the `worst_genre`. A `thorough` threshold is for texts that were read to the end, whatever their first words said.
    """

    fpr: float
    thorough: bool
    from_words: int
    p_machine: float
    humans: int
    fpr_reached: float
    worst_genre: str | None = None
    worst_fpr: float | None = None
