"""The robustness summary as tables, and as one self-contained page."""

from collections.abc import Mapping
from typing import Any

from matplotlib import colormaps
from matplotlib.colors import to_hex

from . import plots
from .templating import render
from .terminal import figure, with_interval

_SPREAD = ("min", "q1", "median", "q3", "max")


def tables(summary: Mapping[str, Any]) -> list[tuple[str, list[str], list[list[str]]]]:
    """Each table's title, header and rows."""
    spread = [
        [name, *(figure(method[key]) for key in _SPREAD), with_interval(method["ranking"], method["interval"])]
        for name, method in summary["methods"].items()
    ]
    differences = [
        [f"{row['first']} - {row['second']}", with_interval(row["difference"], row["interval"])]
        for row in summary["differences"]
    ]
    found = [
        ("PAN mean over the sets", ["method", *_SPREAD, "ranking score"], spread),
        ("Paired differences", ["methods", "ranking score"], differences),
    ]
    return [table for table in found if table[2]]


def _heat(mean: float) -> str:
    depth = min(max(2 * mean - 1, 0), 1) ** 2
    return f"background: {to_hex(colormaps['cividis'](depth))}; color: {'#000' if depth > 0.5 else '#fff'}"


def robustness_page(summary: Mapping[str, Any], scored: plots.Scored) -> str:
    pictures = {
        "ROC curve of single texts": plots.roc(scored),
        "Calibration": plots.calibration(scored),
        "Score against length": plots.score_by_length(scored),
    }
    return render(
        "robustness.html",
        summary=summary,
        tables=tables(summary),
        plots=pictures,
        heat=_heat,
        with_interval=with_interval,
    )
