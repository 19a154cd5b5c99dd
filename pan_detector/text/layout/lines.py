"""A text as lines and paragraphs, and the features that the rules go by."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple, TypeVar

from ..patterns import lazy
from ..words import count_words

_LINE = lazy(r"[^\n\r\v\f\x85\u2028\u2029]+")
_ITEM = lazy(r"(?:[-*+•◦▪·‣–]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)]|\p{So}\ufe0f?)\s+")
_SENTENCE_END = lazy(r"""(?r)[.!?。؟।۔](?:["'”’»」』)\]*_ \p{So}]|(?<=„[^“]*)“|\[\d{1,3}\]|\((?:[^()]{1,60})\)){0,6}""")
_SENTENCE_INSIDE = lazy(r"""\p{Ll}{2}[.!?]["'”’)]? +["'“‘(]?\p{L}|[。؟।۔]|\p{Lo}{2}[.!?] ?\p{Lo}|[.!?] [¿¡]""")
_WORD = lazy(r"""(?<!\S)["'“‘(*_]{0,3}(\p{L}[\p{L}\p{M}'’-]{0,40})[.,;:!?"'”’)*_]{0,4}(?!\S)""")
_CASELESS = lazy(r"\p{Lo}|\p{M}(?<=\p{Lo}\p{M}{1,3})")
_NARROWEST, _WIDEST = 18, 200  # characters in a wrapped line

T = TypeVar("T")


class Reason(StrEnum):
    TITLE_PAGE = "title page"
    CONTENTS = "table of contents"
    FRONT_MATTER = "front matter"
    CODE = "code"
    MARKUP = "markup"
    TABLE = "table"
    CAPTION = "caption"
    SYMBOLS = "symbols"
    QUOTATION = "block quotation"
    REFERENCES = "reference list"
    HEADING = "heading"
    LABELS = "no sentences"
    PAGE_NUMBER = "page number"
    LINE_NUMBER = "line number"
    RUNNING_HEAD = "running head"
    FOOTER = "header or footer"
    CITATION = "citation"
    CUE = "subtitle cue"
    COLUMNS = "text in columns"
    HIDDEN = "hidden text"
    PICTURE = "picture"


class Part(NamedTuple):
    start: int
    end: int
    reason: Reason


class Cut(NamedTuple):
    """A range that gives way to `new`. Without a reason, it is only spelt otherwise."""

    start: int
    end: int
    reason: Reason | None
    new: str = ""


class Piece:
    """A line, a paragraph or a cell, without the white space around it."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def size(self) -> int:
        return count_words(self.text)

    @cached_property
    def words(self) -> list[str]:
        """Those made of letters, as against numbers, symbols and code."""
        return _WORD.findall(self.text)

    @cached_property
    def is_caseless(self) -> bool:
        return not self.text.isascii() and 3 * len(_CASELESS.findall(self.text)) > len(self.text)

    @cached_property
    def is_worded(self) -> bool:
        return self.is_caseless or len(self.words) >= 0.6 * len(self.text.split())

    @cached_property
    def item(self) -> str:
        """The bullet or number that it starts with, if any."""
        found = _ITEM.match(self.text)
        return found[0] if found else ""

    @cached_property
    def is_closed(self) -> bool:
        """Whether it ends as a sentence does."""
        return bool(_SENTENCE_END.match(self.text[-200:]))

    @cached_property
    def has_sentences(self) -> bool:
        """Whether one ends and another starts inside it."""
        return self.size > 12 and bool(_SENTENCE_INSIDE.search(self.text))

    @cached_property
    def has_sentence(self) -> bool:
        return self.is_closed or self.size > 25 or self.has_sentences

    @cached_property
    def is_prose(self) -> bool:
        """Whether it has words enough for a sentence, as a label or a figure has not."""
        return self.size >= (5 if self.is_closed else 12) and self.is_worded


@dataclass
class Line(Piece):
    """`is_apart` says that a blank line comes before it; `is_full`, that it reaches the margin of a wrapped text."""

    start: int
    text: str
    indent: int
    is_apart: bool
    is_full: bool = False
    reason: Reason | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def runs_on(self) -> bool:
        """Whether its sentence goes on in the next line."""
        return self.is_full and not self.is_closed and self.text[-1] != ":"


class Paragraph(Piece):
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.text = " ".join(line.text for line in lines)
        self.is_apart = lines[0].is_apart

    @property
    def reason(self) -> Reason | None:
        return self.lines[0].reason

    @reason.setter
    def reason(self, reason: Reason | None) -> None:
        for line in self.lines:
            line.reason = reason


def lines_of(text: str) -> list[Line]:
    """The lines that are not blank."""
    lines: list[Line] = []
    done = 0
    for found in _LINE.finditer(text):
        if body := found[0].strip():
            margin = found[0][: found[0].index(body[0])]
            is_apart = not lines or text[done : found.start()] not in ("\n", "\r\n", "\r", "\v", "\u2028")
            lines.append(Line(found.start() + len(margin), body, len(margin.expandtabs(4)), is_apart))
            done = found.end()
    return lines


def find_margin(lines: list[Line]) -> None:
    """Set `is_full`. The margin is where lines break in the middle of a sentence."""
    broken = [
        len(line.text)
        for line, following in pairwise(lines)
        if _NARROWEST <= len(line.text) <= _WIDEST and len(following.text) <= _WIDEST
        if following.text[0].islower() or (line.is_caseless and following.is_caseless and not following.is_apart)
        if line.text[-1].isalpha() or line.text[-1] in ",-‐" or (line.is_caseless and not line.is_closed)
        if line.is_worded and following.is_worded
    ]
    if broken:
        width = median(broken)
        for line, following in pairwise(lines):
            reach = len(line.text) + len(following.text[:20].split()[0])
            line.is_full = (
                reach >= 0.85 * width and len(line.text) <= 1.5 * width and (line.is_worded or following.is_caseless)
            )


def _continues(group: list[Line], line: Line) -> bool:
    last = group[-1]
    if last.reason or line.reason or (line.item and (not last.runs_on or line.item[0] not in "-–")):
        return False
    if line.is_apart:
        fits = len(line.text) < 1.5 * len(last.text)
        return last.runs_on and (line.text[0].islower() or line.runs_on or (line.is_closed and fits))
    if line.indent < last.indent and len(group) > 1:  # a hanging indent is over
        return False
    first = group[0]
    is_hanging = first.indent <= 4 and 0 < line.indent - first.indent <= 8 and 2 * _NARROWEST < len(last.text) < _WIDEST
    is_hanging = is_hanging and last.text[-1] != ":" and (not last.is_closed or bool(first.item))
    is_wrapped = last.is_full and len(line.text) < 2 * len(last.text)
    return is_wrapped or is_hanging or (line.text[0].islower() and last.text[-1] in ",-‐")


def paragraphs_of(lines: list[Line]) -> list[Paragraph]:
    """Wrapped lines joined, over page breaks too."""
    groups: list[list[Line]] = []
    for line in lines:
        if line.reason in (Reason.PAGE_NUMBER, Reason.RUNNING_HEAD) and groups and groups[-1][-1].runs_on:
            continue
        if groups and _continues(groups[-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [Paragraph(group) for group in groups]


def runs(items: list[T], key: Callable[[T], object]) -> Iterator[tuple[int, int]]:
    """The ranges of neighbours that have the same true key."""
    start = 0
    for value, group in groupby([key(item) for item in items]):
        end = start + sum(1 for _ in group)
        if value:
            yield start, end
        start = end


def leave_out(pieces: Iterable[Line | Paragraph], reason: Reason) -> None:
    for piece in pieces:
        piece.reason = piece.reason or reason
