"""`evaluate`'s tables and plots."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..pan.analysis import SHARES, group_measures, needed_negatives
from ..pan.measures import MEASURES, rounded, sections
from ..pan.truth import Truth
from .exhibits import exhibit_files, write_exhibits
from .tables import Estimate, Table

_ONE_CLASS = (
    "A group with one class has no PAN mean. It shows the share of its machine texts above 0.5 (found), "
    "of its human texts above 0.5 (flagged), or of its pairs answered rightly (correct)."
)
_PAIR_LENGTH = "A pair's length is that of its shorter text."


def _measures(truth: Truth, p: np.ndarray, analysis: Mapping[str, Any], lengths: Mapping[str, np.ndarray]) -> Table:
    """Rounded as PAN rounds, so that the table agrees with evaluation.json."""
    y, groups = truth.y(), {"all": np.arange(len(p))}
    for key in dict.fromkeys([*sections(truth.is_pairs), *map(str.lower, analysis["by"])]):
        groups |= {f"{key.removesuffix('_id')} {name}": rows for name, rows in truth.groups(key).items()}
    groups |= {f"{name} words": rows for name, rows in lengths.items()}
    found = {name: group_measures(y[rows], p[rows], truth.is_pairs, rounded) for name, rows in groups.items()}
    shares = [key for key in SHARES if any(key in figures for figures in found.values())]
    columns = [*MEASURES, *shares]
    rows: list[list[Any]] = [[name, len(groups[name]), *map(figures.get, columns)] for name, figures in found.items()]
    if analysis["bootstrap"]:
        bounds = [analysis["overall"]["intervals"].get(key) for key in columns]
        rows[1:1] = [[name, None, *(b and b[i] for b in bounds)] for i, name in enumerate(("95% from", "95% to"))]
    notes = [_ONE_CLASS] * bool(shares) + [_PAIR_LENGTH] * bool(lengths and truth.is_pairs)
    return Table("PAN's measures", ["group", "cases", *columns], rows, notes)


def _operating_points(analysis: Mapping[str, Any], is_pairs: bool) -> Table:
    named = {"all": analysis["overall"]}
    named |= {f"{key} {name}": group for key, groups in analysis["by"].items() for name, group in groups.items()}
    estimates, rate = ("tpr", "accuracy", "mean"), f"{100 * analysis['target_fpr']:g}% false positives"
    header = ["group", "cases", "threshold", "set on", "fpr", *estimates]
    rows = [
        [name, g["cases"], g["threshold"], g["set_on"], g["fpr"]]
        + [Estimate(g[key], g["intervals"][key]) for key in estimates]
        for name, g in named.items()
    ]
    if not any(group["too_few"] for group in named.values()):
        return Table(f"At {rate}", header, rows)
    note = (
        f"Too few: a threshold for {rate} needs at least {needed_negatives(analysis['target_fpr'])} "
        f"{'pairs whose first text is human' if is_pairs else 'human texts'}. "
        "One that is set on fewer is likely to flag more than that of new ones."
    )
    rows = [[*row, "too few" * group["too_few"]] for row, group in zip(rows, named.values(), strict=True)]
    return Table(f"At {rate}", [*header, "note"], rows, [note])


def tables(
    truth: Truth, p: np.ndarray, analysis: Mapping[str, Any], lengths: Mapping[str, np.ndarray]
) -> dict[str, Table]:
    return {
        "measures": _measures(truth, p, analysis, lengths),
        "thresholds": _operating_points(analysis, truth.is_pairs),
    }


def comparison_table(comparison: Mapping[str, Mapping[str, Any]], answers: Path, other: Path) -> Table:
    rows: list[list[Any]] = [
        [key, Estimate(row["difference"], None if row["low"] is None else (row["low"], row["high"])), row["p"]]
        for key, row in comparison.items()
    ]
    return Table(f"Paired differences: {answers} minus {other}", ["measure", "difference", "p"], rows)


def output_files(folder: Path) -> list[Path]:
    return exhibit_files(folder, "evaluation", ("measures", "thresholds", "comparison"), ("roc", "calibration"))


def write(folder: Path, found: Mapping[str, Table], truth: Truth, p: np.ndarray, signed: str) -> None:
    from . import plots

    scored = {f"{len(p)} {'pairs' if truth.is_pairs else 'texts'}": (truth.y(), p)}
    claim = "text2 is human" if truth.is_pairs else "machine"
    drawn = {"roc": plots.roc(scored), "calibration": plots.calibration(scored, claim)}
    write_exhibits(folder, "evaluation", found, drawn, signed)
