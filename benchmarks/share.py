"""How close `share` comes on mixtures of the test sets, and how often its interval covers the truth.

    python -m benchmarks.share --model DIR --method fast

Each text is scored once. A mixture takes its human texts from one set and its machine texts from another, so each class
is of one unseen source. Texts are drawn with replacement, so mixtures of the same sets are not independent.
"""

from itertools import product
from pathlib import Path

import numpy as np
import typer

from pan_detector.model.mixture import estimate
from pan_detector.running.filtering import status_of
from pan_detector.running.methods import Options, calibrated
from pan_detector.system.progress import chunked

from .common import percent, read_sets, table, texts_of

HUMAN = "essays", "abstracts", "news", "recent", "formal", "learners"
MACHINE = "essays", "abstracts", "news", "recent"
SHARES = 0, 0.05, 0.1, 0.2, 0.35, 0.5


def main(model: Path | None = None, method: str = "fast", texts: int = 1000, sample: int | None = None) -> None:
    """A mixture has TEXTS texts. SAMPLE limits the cases that are scored of each set."""
    loaded, sets, rng = calibrated(method, model, Options()), read_sets(HUMAN, sample), np.random.default_rng(0)
    if not (histograms := loaded.histograms(None)):
        raise SystemExit("this model has no histograms; retrain it")

    def scored(name: str, label: int) -> np.ndarray:
        scores = (
            score for chunk in chunked(texts_of(sets[name], label), loaded.chunk) for score in loaded.score(chunk)
        )
        return np.array([(score.p_machine, score.words) for score in scores if status_of(score) == "ok"])

    human, machine, runs = {name: scored(name, 0) for name in HUMAN}, {name: scored(name, 1) for name in MACHINE}, []
    for first, second, truth in product(HUMAN, MACHINE, SHARES):
        count = round(truth * texts)
        p, words = np.concatenate([rng.choice(human[first], texts - count), rng.choice(machine[second], count)]).T
        found = estimate(histograms.count(p, words), histograms)
        error, is_covered = abs(found.share - truth), found.low <= truth <= found.high
        figures = error, error <= 0.05, is_covered, found.high - found.low, abs(p.mean() - truth)
        runs.append(({"all", f"true share {truth:.0%}", f"human: {first}", f"machine: {second}"}, figures))

    names = [f"true share {truth:.0%}" for truth in SHARES]
    names += [*(f"human: {name}" for name in HUMAN), *(f"machine: {name}" for name in MACHINE), "all"]
    groups = {name: np.array([figures for tags, figures in runs if name in tags]) for name in names}
    table(
        ["mixtures", "worst error", "mean error", "within 5 points", "covered", "width", "error of the mean score"],
        ([name, percent(own[:, 0].max()), *map(percent, own.mean(0))] for name, own in groups.items()),
    )


if __name__ == "__main__":
    typer.run(main)
