"""Measuring a process, and printing tables."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import SupportsFloat

EVAL = Path(os.environ.get("PAN_DETECTOR_SHARED", "../shared")) / "eval"
PAIR_SETS = ("essays", "abstracts", "news", "humanised", "short", "unicode")


def measured(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak memory in GB of `python -m ARGUMENTS`, on Linux."""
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
