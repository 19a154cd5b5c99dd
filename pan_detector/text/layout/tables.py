"""Tables, and tables of contents."""

from itertools import pairwise

from ..patterns import lazy
from ..words import has_any
from .lines import Line, Piece, Reason, leave_out, runs

_LEADER = lazy(r"(?r)(?:[.·_-] ?){4}\s{0,9}(?:p\. ?)?(?:\d{1,4}|[ivxlc]{1,6})")
_PAGE = lazy(r"(?r)[\p{L}?)][\s.,:·_|–—-]{1,99}(?:p\. ?|page )?(\d{1,3}|[ivx]{1,5})")
_ANCHOR = lazy(r"(?:[-*+]|[\d.]{1,8})? ?\[[^\[\]]{1,150}\]\(#[^()]{0,150}\)")
_RULED = lazy(r"[|│║┃].*[|│║┃]|[+┌├└╔╠╚][-=+─═┬┼┴╦╬╩]{4}.*|:?-{2,}+:? ?\|[-:| ]*+")
_SEPARATORS = [lazy(pattern) for pattern in (r"\t++", r" \| ", r" & ", r",(?=\S)(?!\d{3}[^\d,.])", r";(?=\S)")]
_MAY_SEPARATE = lazy(r"&|[,;]\S")
_CELL_BORDER = lazy(r"\t| \| ")
_GAP = lazy(r" {2,}+")
_NUMBER = lazy(r"(?<!\S)[-+(<$£€±]{0,2}\d[\d.,:/%)-]*+(?!\S)")
_LONGEST_ENTRY = 20  # words


def mark_contents(lines: list[Line]) -> None:
    """Entries with a leader or a link inside the page; or three and more that end in rising page numbers."""

    def page(line: Line) -> str | None:
        found = None if line.reason or line.size > _LONGEST_ENTRY or len(line.text) > 200 else _PAGE.match(line.text)
        return found[1] if found else None

    for line in lines:
        if len(line.text) <= 300 and (_ANCHOR.fullmatch(line.text) or (_LEADER.match(line.text) and line.words)):
            line.reason = line.reason or Reason.CONTENTS
    for start, end in runs(lines, lambda line: bool(page(line))):
        pages = [int(number) for line in lines[start:end] if (number := page(line)) and number.isdigit()]
        if len(pages) >= 3 and pages[0] < pages[-1] and all(a <= b for a, b in pairwise(pages)):
            leave_out(lines[start:end], Reason.CONTENTS)


def _has_prose_cell(line: Line) -> bool:
    cells = _CELL_BORDER.split(line.text[len(line.item) :])
    return len(cells) > 1 and any(Piece(cell.strip()).is_prose for cell in cells)


def _separators(line: Line) -> tuple[int, int] | None:
    """Which separator parts the line into cells, and how often. Only tabs and bars part long ones."""
    if not has_any(line.text, "\t|") and (line.is_closed or not _MAY_SEPARATE.search(line.text)):
        return None
    body = line.text[len(line.item) :]
    for i, separator in enumerate(_SEPARATORS):
        count = len(separator.findall(body))
        if count and i < 2 and _has_prose_cell(line):
            return i, count
        if count and line.size <= (12 if i < 2 else 4) * (count + 1) and not line.is_caseless:
            return None if line.is_closed and (count == 1 or i > 1) else (i, count)
    return None


def _are_aligned(rows: list[Line]) -> bool:
    """Whether a column starts or ends at the same place in every row."""
    edges = []
    for row in rows:
        gaps = list(_GAP.finditer(row.text, len(row.item)))
        starts = {("start", row.indent + gap.end()) for gap in gaps}
        edges.append(starts | {("end", row.indent + gap.start()) for gap in gaps})
    is_wide = any("    " in row.text for row in rows)
    is_running = 2 * sum(row.is_closed or (row.text[0].islower() and row.size > 4) for row in rows) > len(rows)
    return is_wide and not is_running and bool(set.intersection(*edges))


def _is_numeric(line: Line) -> bool:
    numbers = 0 if line.is_closed else len(_NUMBER.findall(line.text, len(line.item)))
    return numbers >= 2 and numbers >= len(line.words) and not line.is_caseless


def mark_tables(lines: list[Line]) -> None:
    if any(end - start > 1 for start, end in runs(lines, lambda line: bool(_RULED.fullmatch(line.text)))):
        # A cell's line breaks cut its row into several lines.
        leave_out(
            (line for line in lines if _RULED.fullmatch(line.text) or "|" in line.text[0] + line.text[-1]), Reason.TABLE
        )
    for start, end in runs(lines, _separators):
        is_plain = _separators(lines[start]) in [(0, n) for n in range(2, 99)] or _has_prose_cell(lines[end - 1])
        if end - start >= (2 if is_plain else 3):
            leave_out(lines[start:end], Reason.TABLE)
    for start, end in runs(lines, lambda line: "  " in line.text and line.size <= _LONGEST_ENTRY):
        for i in range(start, end - 2):
            if _are_aligned(lines[i : i + 3]):
                leave_out(lines[i : i + 3], Reason.TABLE)
    for start, end in runs(lines, _is_numeric):
        if end - start >= 3:
            leave_out(lines[start:end], Reason.TABLE)
