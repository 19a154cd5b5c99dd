"""A text's blocks. The readers write a document's headings, tables and the like as in Markdown."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from .evidence_pieces import Mark

_END = r"(?:\r\n|[\r\n]|\Z)"
_LINE = r"[^\r\n]"
_CELL = r"\|(?P<cell>(?:\\\||[^|\r\n])*+)(?=\|)"
_ROW = rf"(?P<row>(?:{_CELL})++)\|[ \t]*+{_END}"
_GAP = rf"(?=[ \t]*+{_END})"
# By kind. A `cell` is what is shown, without the syntax around it.
_FORMS = {
    "heading": rf"\#{{1,6}} (?P<cell>{_LINE}++){_END}",
    "table": rf"{_ROW}\|(?:[ :]*+-++[ :]*+\|)++{_END}(?:{_ROW})*+{_GAP}",
    "code": rf"(?P<fence>```|~~~~)\w*+{_END}(?P<cell>(?:(?!(?P=fence)){_LINE}*+[\r\n]++)++)(?P=fence){_END}",
    "quotation": rf"(?:> ?(?P<cell>{_LINE}*+){_END})++{_GAP}",
    "list": rf"(?:- (?P<cell>{_LINE}++){_END})++{_GAP}",
    "paragraph": rf"(?P<cell>{_LINE}++(?:{_END}(?![ \t]*+{_END}){_LINE}++)*+)",
}
_PATTERNS = {kind: regex.compile(form) for kind, form in _FORMS.items()}
_BLANK_LINES = regex.compile(rf"(?:[ \t]*+{_END})*+")


@dataclass(frozen=True)
class Block:
    """Only a table has more than one row."""

    kind: str
    rows: list[list[Mark]]


def blocks(text: str) -> Iterator[Block]:
    done = 0
    while (start := _BLANK_LINES.match(text, done).end()) < len(text):  # type: ignore[union-attr]
        kind, found = next((kind, found) for kind, form in _PATTERNS.items() if (found := form.match(text, start)))
        cells, starts = [Mark(*span) for span in found.spans("cell")], found.starts("cell")
        rows = found.spans("row") if kind == "table" else [found.span()]
        yield Block(kind, [cells[bisect_left(starts, first) : bisect_right(starts, last)] for first, last in rows])
        done = found.end()
