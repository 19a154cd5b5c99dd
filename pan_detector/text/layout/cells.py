"""The sentences in a table's cells, which are prose."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from ..patterns import lazy
from .lines import Cut, Line, Part, Piece, Reason, lines_of

_CELL_TAG = lazy(r"</?(?:table|t[dhr]|thead|tbody|tfoot)\b[^<>]*+>")
_ROW = lazy(r"(?s).+?(?:</tr>|\Z)")
_TAG = lazy(r"<[^<>]*+>")
# A row is parted by the first of these that it has.
_BORDERS = [lazy(pattern) for pattern in (r"(?<!\\)[|│║┃]", r"\t", r" {3,}+", r" & |[,;](?=[^\s\d])")]


def _cells(text: str, start: int, end: int, border: regex.Pattern[str]) -> list[Line]:
    edges = [start, *(edge for found in border.finditer(text, start, end) for edge in found.span()), end]
    cells = ((first, text[first:last]) for first, last in zip(edges[::2], edges[1::2], strict=True))
    return [Line(first + len(cell) - len(cell.lstrip()), cell.strip(), 0, True) for first, cell in cells]


def _rows(text: str, table: Part) -> Iterator[list[Line]]:
    if _CELL_TAG.match(text, table.start):
        yield from (_cells(text, *row.span(), _CELL_TAG) for row in _ROW.finditer(text, table.start, table.end))
        return
    for line in lines_of(text[table.start : table.end]):
        border = next((border for border in _BORDERS if border.search(line.text)), _BORDERS[0])
        yield _cells(text, table.start + line.start, table.start + line.end, border)


def _wrapped_columns(rows: list[list[Line]]) -> list[list[Line]]:
    """Those whose sentences run on from one line to the next."""
    columns: dict[int, list[Line]] = {}
    for row in rows:
        for i, cell in enumerate(row):
            if cell.words:
                columns.setdefault(i, []).append(cell)
    found = []
    for cells in columns.values():
        breaks = sum(
            above.size > 2 and not above.is_closed and cell.text[0].islower() for above, cell in pairwise(cells)
        )
        if (
            3 * breaks >= len(cells)
            and any(cell.is_closed for cell in cells)
            and any(c.text[0].isupper() for c in cells)
        ):
            found.append(cells)
    return found


def around_sentences(text: str, table: Part) -> Iterator[Cut]:
    """All of a table but its sentences; nothing if it has none.

    Columns that run on side by side cannot be read in the order of the text, so only the fullest one stays.
    """
    rows = list(_rows(text, table))
    columns = _wrapped_columns(rows)
    wrapped = {cell.start for column in columns for cell in column}
    fullest = {cell.start for cell in max(columns, key=lambda cells: sum(cell.size for cell in cells), default=[])}
    reason, done, above = Reason.COLUMNS if len(columns) > 1 else Reason.TABLE, table.start, None
    for row in rows:
        shown = [Piece(_TAG.sub("", cell.text).strip() if cell.start not in wrapped else "") for cell in row]
        has_prose = any(piece.is_prose for piece in shown)
        for cell, piece in zip(row, shown, strict=True):
            if cell.text and (cell.start in fullest or piece.is_prose or (has_prose and piece.is_closed)):
                if done < cell.start:
                    is_parted = text[done : cell.start].isspace()
                    gap = "\n" if above and above.start in fullest and cell.start in fullest else "\n\n"
                    yield Cut(done, cell.start, None if is_parted else reason, gap)
                done, above = cell.end, cell
    if above and done < table.end:
        yield Cut(done, table.end, reason, "\n\n")
