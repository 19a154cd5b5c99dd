"""`train`'s tables."""

from collections.abc import Mapping
from typing import Any

from .terminal import figure, print_table

_COLUMNS = {"auroc": "AUROC", "balanced_accuracy": "balanced accuracy", "fpr": "FPR", "pair_mean": "PAN mean on pairs"}


def print_summary(summary: Mapping[str, Any]) -> None:
    titles = {"methods": f"On texts left out by {summary['folds_by']}", "by_source": "The fused method, by source"}
    for section, title in titles.items():
        if len(summary[section]) > 1 or section == "methods":
            rows = [[name, str(f["rows"]), *map(figure, map(f.get, _COLUMNS))] for name, f in summary[section].items()]
            print_table(["", "texts", *_COLUMNS.values()], rows, title)
