"""What a lower precision changes, against fp32 on the same texts."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from pan_detector.files.problems import Problems
from pan_detector.robustness.run import run
from pan_detector.robustness.summary import summarise
from pan_detector.running.methods import Options, load_all

from .common import RANKED_SETS, pan_means, read_sets, table

METHODS = ("fused", "fast")


def main(precision: str = "int8", sample: Annotated[int, typer.Option(min=10)] = 40, cache: Path | None = None) -> None:
    """--sample cases of each of the seven ranked sets. Fewer than ten may be all of one class."""
    sets, rows = read_sets(RANKED_SETS, sample), []
    exact, rounded = (
        run(sets, load_all(METHODS, [], Options(precision=own, cache=cache)), "difference", [], Problems(strict=True))
        for own in ("fp32", precision)
    )
    before, after = (pan_means(summarise(own, 0, 0)["methods"]) for own in (exact, rounded))
    for name in METHODS:
        p, q = np.array([(score, rounded.scores[name][text]) for text, score in exact.scores[name].items()]).T
        change, crossed = np.abs(p - q), f"{np.sum((p > 0.5) != (q > 0.5))} of {len(p)}"
        rows.append([name, before[name], after[name], change.mean(), change.max(), crossed])
    table(["method", "PAN mean, fp32", precision, "mean change", "largest change", "texts that cross 0.5"], rows)


if __name__ == "__main__":
    typer.run(main)
