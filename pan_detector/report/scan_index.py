"""The rows of a scan, as a page and as a spreadsheet."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..text.normalise import MUCH_UNJUDGED
from .spreadsheet import Cell, write_csv
from .templating import render

# In the order in which a reader should look at them.
FINDINGS = {
    "machine": "Reads as machine-written",
    "passages": "Has machine passages",
    "unjudged": "Judged only in part",
    "unsure": "Unsure",
    "human": "Reads as human-written",
    "problem": "Not read",
}
_FIGURES = "p_machine", "machine_share", "mixed", "words", "machine_passages"
_COLUMNS = "id", "verdict", *_FIGURES, "notices", "problem", "page", "unjudged_share"


def _machine_passages(row: Mapping[str, Any]) -> int | None:
    return None if row["problem"] else sum(passage["verdict"] == "machine" for passage in row["passages"])


def _finding(row: Mapping[str, Any]) -> str:
    is_in_part = row["mixed"] or (row["verdict"] != "machine" and _machine_passages(row))
    if not is_in_part and row["verdict"] == "unsure" and row["unjudged_share"] >= MUCH_UNJUDGED:
        return "unjudged"
    return "passages" if is_in_part else row["verdict"] or "problem"


def tally(rows: Iterable[Mapping[str, Any]]) -> dict[str, int]:
    """How many documents have each finding."""
    counts = Counter(map(_finding, rows))
    return {words: counts[finding] for finding, words in FINDINGS.items() if counts[finding]}


def write_table(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    def cells(row: Mapping[str, Any]) -> list[Cell]:
        own = {**row, "machine_passages": _machine_passages(row), "notices": " ".join(row["notices"])}
        values = (own[name] for name in _COLUMNS)
        return [round(value, 4) if isinstance(value, float) else value for value in values]

    write_csv(path, _COLUMNS, map(cells, rows))


def index_page(rows: Iterable[Mapping[str, Any]]) -> str:
    """A notice that every judged document has stands once, above the table."""
    views = [{**row, "finding": _finding(row), "passages": _machine_passages(row)} for row in rows]
    judged = [view["notices"] for view in views if not view["problem"]]
    common = [notice for notice in judged[0] if all(notice in own for own in judged)] if judged else []
    return render("scan.html", rows=views, findings=FINDINGS, common=common)
