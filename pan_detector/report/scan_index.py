"""The rows of a scan, as a page and as a spreadsheet."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Any

from ..results import Provenance
from .evidence_finding import KINDS, kind_of, percent, probability, record
from .spreadsheet import Cell, write_csv
from .templating import render

Row = Mapping[str, Any]
FINDINGS = KINDS | {"problem": "Not read"}
_FIGURES = "p_machine", "machine_share", "mixed", "words", "machine_passages"
_PROVENANCE = "date", "release", "model", "settings", "text_sha256", "file_sha256"
_COLUMNS = "id", "verdict", *_FIGURES, "notices", "problem", "page", "unjudged_share", *_PROVENANCE


def row_kind(row: Row) -> str:
    if row["problem"]:
        return "problem"
    return kind_of(row["verdict"], row["status"], row["machine_share"], row["unjudged_share"])


def _record(row: Row) -> dict[str, str]:
    return {} if row["problem"] else record(Provenance(**row["provenance"]))


def tally(rows: Iterable[Row]) -> dict[str, int]:
    """How many documents have each finding."""
    counts = Counter(map(row_kind, rows))
    return {words: counts[kind] for kind, words in FINDINGS.items() if counts[kind]}


def _cells(row: Row) -> list[Cell]:
    own = {**row, "notices": " ".join(row["notices"])}
    if not row["problem"]:
        own |= row["provenance"] | {
            "p_machine": min(max(row["p_machine"], 0.0001), 0.9999),
            "machine_passages": sum(passage["verdict"] == "machine" for passage in row["passages"]),
            "settings": _record(row)["Settings"],
        }
    return [round(value, 4) if isinstance(value, float) else value for value in map(own.get, _COLUMNS)]


def write_table(path: Path, rows: Iterable[Row]) -> None:
    write_csv(path, _COLUMNS, map(_cells, rows))


def _strength(view: Row) -> tuple[int, float, float]:
    return list(FINDINGS).index(view["kind"]), -(view["machine_share"] or 0), -(view["p_machine"] or 0)


def index_page(rows: Iterable[Row], scanned: str) -> str:
    """The strongest findings come first. `scanned` names the folder."""
    views: list[Row] = [{**row, "passages": None, "kind": row_kind(row), "record": _record(row)} for row in rows]
    views.sort(key=_strength)
    judged = [view for view in views if not view["problem"]]
    # What holds for all of several documents stands once, outside the table.
    common = (
        [said for said in judged[0]["notices"] if all(said in own["notices"] for own in judged)] if judged[1:] else []
    )
    shared = {name: judged[0]["record"][name] for name in ("Release", "Model's checksum", "Settings") if judged}
    return render(
        "scan.html",
        rows=views,
        findings=FINDINGS,
        common=common,
        shared=shared,
        scanned=scanned,
        today=date.today().isoformat(),
        percent=percent,
        probability=probability,
    )
