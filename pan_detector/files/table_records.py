"""Records from CSV and TSV, as spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Collection, Iterator
from typing import IO

from ..errors import PanDetectorError
from .record import LONGEST, TOO_LONG, Record, lines, too_long

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 20


def _cells(line: str, separator: str) -> list[str]:
    try:
        return [cell.strip().lower() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except (csv.Error, StopIteration):
        return []


def find_header(sample: str, known: Collection[str]) -> tuple[int, str, list[str]] | None:
    """The header's line number, separator and names: the early line that names the most known columns."""
    start = sample.split("\n" if "\n" in sample else "\r")[:_TITLE_ROWS]
    rows = [(number, mark, _cells(line, mark)) for number, line in enumerate(start, 1) for mark in _SEPARATORS]
    best = max(rows, key=lambda row: len(set(known) & set(row[2])))
    return best if set(known) & set(best[2]) else None


def _rows(
    numbered: Iterator[tuple[int, str]], separator: str, width: int
) -> Iterator[tuple[int, list[str], str | None]]:
    """Each row's first line, cells and problem. After an unclosed quote, the lines that it swallowed are read again."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while entry := again.popleft() if again else next(numbered, None):
            taken.append(entry)
            yield entry[1]

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True), None)
        except csv.Error as error:
            number, line = taken[0]
            again.extendleft(reversed(taken[1:]))
            # Plain TSV, and a file of one column, need not quote anything.
            cells = line.rstrip("\r\n").split(separator)
            unquoted = separator in "\t\x1f" and len(cells) == width
            yield number, cells, TOO_LONG if too_long(line) else None if unquoted else f"broken quoting: {error}"
        else:
            if cells is None:
                return
            yield taken[0][0], cells, TOO_LONG if any(map(too_long, cells)) else None


def read_table(stream: IO[str], file: str, header: tuple[int, str, list[str]]) -> Iterator[Record]:
    header_line, separator, names = header
    if repeated := sorted({name for name in names if name and names.count(name) > 1}):
        raise PanDetectorError(f"{file}:{header_line}: two columns are named {repeated[0]!r}; rename one")
    csv.field_size_limit(LONGEST)
    numbered = (entry for entry in enumerate(lines(stream), 1) if entry[0] > header_line)
    # With a single column, a comma is part of the text.
    for number, cells, problem in _rows(numbered, separator if len(names) > 1 else "\x1f", len(names)):
        if not "".join(cells).strip(" \x1a") or [cell.strip().lower() for cell in cells] == names:
            continue
        fields = {name: cell for name, cell in zip(names, cells, strict=False) if name}
        if not problem and any(cell.strip() for cell in cells[len(names) :]):
            problem = f"{len(cells)} cells under {len(names)} column names; quote a text that holds {separator!r}"
        if "id" in fields:
            fields["id"] = fields["id"].strip()
        if problem:
            fields = {"id": fields["id"]} if names[0] == "id" and len(cells) > 1 else {}
        yield Record(file, number, fields, problem)
