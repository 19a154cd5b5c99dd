"""Reading the test sets, measuring a process, and printing tables."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, SupportsFloat

from pan_detector.files.problems import Problems
from pan_detector.pan.labelled_set import LabelledSet
from pan_detector.pan.layout import Keys

EVAL = Path(os.environ.get("PAN_DETECTOR_SHARED", "../shared")) / "eval"
PAIR_SETS = ("essays", "abstracts", "news", "humanised", "short", "unicode")
RANKED_SETS, HUMAN_SETS = (*PAIR_SETS, "recent"), ("formal", "learners")


def read_sets(names: Iterable[str], sample: int | None = None) -> dict[str, LabelledSet]:
    return {name: LabelledSet.read(EVAL / name, EVAL / name, Problems(), Keys(), sample) for name in names}


def texts_of(cases: LabelledSet, label: int) -> list[str]:
    return [text for item in cases.items for text, own in zip(item.texts, item.labels, strict=True) if own == label]


def pan_means(methods: dict[str, Any]) -> dict[str, float]:
    """Each method's PAN mean, averaged over the sets of a summary."""
    return {name: fmean(own["mean"] for own in method["sets"].values()) for name, method in methods.items()}


def measured(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak memory in GB of `python -m ARGUMENTS`, on Linux. It is never below this process's."""
    started = time.monotonic()
    process = subprocess.Popen([sys.executable, "-m", *map(str, arguments)], stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {process.args!r}")
    return time.monotonic() - started, usage.ru_maxrss * 1024 / 1e9


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.3f}".removeprefix("0") if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def percent(share: SupportsFloat) -> str:
    return f"{100 * float(share):.1f}%"
