"""Plots, drawn without a display."""

import base64
import io
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_curve

# For each method: the label, P(machine) and word count of each text.
Scored = Mapping[str, tuple[np.ndarray, np.ndarray, np.ndarray]]
_LENGTH_BINS = np.array([0, 20, 40, 80, 160, 320, np.inf])


def _axes(xlabel: str, ylabel: str, height: float = 4) -> Axes:
    axes = Figure(figsize=(6, height), layout="constrained").subplots()
    axes.set(xlabel=xlabel, ylabel=ylabel)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _saved(axes: Axes, kind: str) -> bytes:
    buffer = io.BytesIO()
    assert isinstance(axes.figure, Figure)
    axes.figure.savefig(buffer, format=kind, dpi=110, metadata={"Date": None} if kind == "svg" else {"Software": None})
    return buffer.getvalue()


def _data_url(axes: Axes, names: list[str]) -> str:
    """The first lines drawn are the methods', in order."""
    axes.legend(axes.lines[: len(names)], [name.replace("$", r"\$") for name in names], frameon=False)
    return "data:image/svg+xml;base64," + base64.b64encode(_saved(axes, "svg")).decode()


def roc(scored: Scored) -> str:
    axes = _axes("false-positive rate", "true-positive rate")
    for y, p, _ in scored.values():
        axes.plot(*(roc_curve(y, p)[:2] if np.ptp(y) else ([], [])))
    axes.set_xscale("symlog", linthresh=0.01)
    axes.set_xlim(0, 1)
    return _data_url(axes, list(scored))


def calibration(scored: Scored) -> str:
    axes = _axes("P(machine)", "share of machine texts, classes weighted as in the sets")
    for y, p, _ in scored.values():
        axes.plot(*calibration_curve(y, p, pos_label=1, n_bins=10)[::-1], marker="o")
    axes.plot([0, 1], [0, 1], ":", color="grey")
    return _data_url(axes, list(scored))


def score_by_length(scored: Scored) -> str:
    axes = _axes("words", "mean P(machine): machine solid, human dashed")
    for label, line in ((1, "-"), (0, "--")):
        for i, (y, p, words) in enumerate(scored.values()):
            bins = np.digitize(words, _LENGTH_BINS)
            groups = [(y == label) & (bins == b) for b in np.unique(bins[y == label])]
            axes.plot([words[g].mean() for g in groups], [p[g].mean() for g in groups], line, marker="o", color=f"C{i}")
    axes.set_ylim(0, 1)
    return _data_url(axes, list(scored))


def importance(shares: Mapping[str, float]) -> bytes:
    """A PNG of the first 25 features."""
    names = list(shares)[:25][::-1]
    axes = _axes("share of the mean push on the score", "", 1 + 0.22 * len(names))
    axes.barh([name.replace("$", r"\$") for name in names], [shares[name] for name in names])
    axes.tick_params(axis="y", labelsize=7)
    return _saved(axes, "png")
