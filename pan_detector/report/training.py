"""`train`'s tables."""

from collections.abc import Mapping
from typing import Any

from .terminal import figure, print_table

_COLUMNS = {
    "auroc": "AUROC",
    "balanced_accuracy": "balanced accuracy",
    "fpr": "FPR",
    "pair_mean": "PAN mean on pairs",
    "single_mean": "on single texts",
}


def print_summary(summary: Mapping[str, Any]) -> None:
    titles = {
        "methods": f"On texts left out by {summary['folds_by']}",
        "by_group": "The fused method, by genre or source",
    }
    for section, title in titles.items():
        if len(summary.get(section, ())) > (section != "methods"):
            rows = [[name, str(f["rows"]), *map(figure, map(f.get, _COLUMNS))] for name, f in summary[section].items()]
            print_table(["", "texts", *_COLUMNS.values()], rows, title)
    if summary.get("kept") is False:
        print("The corrections did not do better, so only the thresholds are new.")
    if flagged := summary.get("flagged"):
        rows = [[name, f"{own['before']:.1%}", f"{own['after']:.1%}"] for name, own in flagged.items()]
        print_table(["", "before", "after"], rows, "Your human texts above the threshold for the verdict machine")
