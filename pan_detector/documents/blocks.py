"""The blocks of a document, written as in Markdown, so that their kind is known from the text alone."""

from collections.abc import Callable, Iterable
from itertools import groupby
from textwrap import indent

import regex

from ..text import placeholders

_LONGEST_HEADING = 30  # words
_WORD = regex.compile(r"\p{L}\S*")
_CLOSED = regex.compile(r"""(?r)[.!?。]["'”’)]*""")


def heading(text: str) -> str:
    """A whole paragraph in a heading's style is still a paragraph."""
    words = text.split()
    return f"# {' '.join(words)}" if 0 < len(words) <= _LONGEST_HEADING else text.strip()


def quotation(text: str) -> str:
    return indent(text.strip(), "> ")


def inset(text: str) -> str:
    """A paragraph that is set in from the margin. Whether it is a quotation depends on the rest of the text."""
    return indent(text.strip(), "    ")


def item(text: str) -> str:
    return f"- {text.strip()}" if text.strip() else ""


def code(text: str) -> str:
    fence = "~~~~" if "```" in text else "```"
    return "\n".join([fence, text.strip("\n"), fence]) if text.strip() else ""


def _is_prose(cell: str) -> bool:
    """A picture's placeholder needs a paragraph of its own, as sentences do."""
    words = len(_WORD.findall(cell))
    return words >= (5 if _CLOSED.match(cell) else 12) or "。" in cell or bool(placeholders.PATTERN.search(cell))


def _grid(rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(" ".join(cell.split()) for cell in row) + " |" for row in rows]
    return "\n".join([lines[0], "|" + " --- |" * len(rows[0]), *lines[1:]])


def table(rows: list[list[str]]) -> str:
    """Rows of data stay a table. A row with sentences, or a table of one column, only frames its paragraphs."""
    rows = [row for row in rows if any(row)]
    if all(len(row) == 1 for row in rows):
        return joined(row[0] for row in rows)
    found = []
    for has_prose, group in groupby(rows, key=lambda row: any(map(_is_prose, row))):
        if has_prose:
            cells = (cell for row in group for cell in row)
            found += [cell if _is_prose(cell) or _CLOSED.match(cell) else heading(cell.lstrip("# ")) for cell in cells]
        else:
            found.append(_grid(list(group)))
    return joined(found)


def joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(block.rstrip() for block in blocks if block.strip())


_STYLES = {
    heading: regex.compile(r"(?i)heading|title|^caption$"),
    quotation: regex.compile(r"(?i)quot|block text"),
    code: regex.compile(r"(?i)\bcode\b|preformatted|verbatim|macro"),
    item: regex.compile(r"(?i)^list (?:bullet|number)"),
}
_LEAST_INSET = 25  # points


def form_of(style: str, is_item: bool, margin: float) -> Callable[[str], str]:
    """For a word processor's paragraph, by its style's name and the left margin of its first line, in points."""
    plain = item if is_item else inset if margin >= _LEAST_INSET else str.strip
    return next((form for form, pattern in _STYLES.items() if pattern.search(style)), plain)
