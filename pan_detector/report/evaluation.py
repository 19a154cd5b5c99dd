"""`evaluate`'s tables."""

from collections.abc import Mapping
from typing import Any

from ..pan.measures import MEASURES
from .terminal import figure, print_table, with_interval


def print_evaluation(result: Mapping[str, Any], analysis: Mapping[str, Any]) -> None:
    overall = analysis["overall"]
    rows = [["all", *(figure(result[key]) for key in MEASURES)]]
    if analysis["bootstrap"]:
        for i, name in enumerate(("95% from", "95% to")):
            rows.append([name, *(figure(bounds and bounds[i]) for bounds in map(overall["intervals"].get, MEASURES))])
    for section, groups in result.items():
        if section.startswith("_"):
            key = "source" if section == "_sources" else section.removeprefix("_eval-")
            rows += [[f"{key} {name}", *(figure(group[m]) for m in MEASURES)] for name, group in groups.items()]
    print_table(["", *MEASURES], rows)

    named = {"all": overall} | {f"{k} {name}": g for k, groups in analysis["by"].items() for name, g in groups.items()}
    estimates = ("tpr", "accuracy", "mean")
    rows = [
        [name, str(g["cases"]), figure(g["threshold"]), figure(g["fpr"])]
        + [with_interval(g[key], g["intervals"][key]) for key in estimates]
        for name, g in named.items()
    ]
    print_table(
        ["", "cases", "threshold", "fpr", *estimates], rows, f"At {100 * analysis['target_fpr']:g}% false positives"
    )
