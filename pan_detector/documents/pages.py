"""Paragraphs from lines that are placed on pages."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import regex

from . import blocks

_DIGITS = regex.compile(r"\d+")
_PAGE_NUMBER = regex.compile(r"(?i)\W*+(?:page )?(?:\d{1,4}(?: ?(?:/|of) ?\d{1,4})?|[ivx]{1,5})\W*+")
_CLOSED = regex.compile(r"""(?r)[.!?:。]["'”’)\]\d]{0,3}""")
_ITEM = regex.compile(r"(?:[•◦▪\uf0b7*]|\d{1,3}[.)]|\[\d{1,3}\])\s")
_HEAD_GAP = 2.2  # times the step from line to line, so more than a blank line
_HEADING_HEIGHT, _PARAGRAPH_GAP = 1.15, 1.3  # times those of the body's lines


@dataclass(frozen=True)
class Line:
    """Lengths are in points, from the top left corner. `column` is 1 if it starts in the right half of the page."""

    text: str
    page: int
    left: float
    right: float
    first_word: float
    down: float
    height: float
    is_at_edge: bool
    column: int


@dataclass(frozen=True, order=True)
class Block:
    """What a page holds beside its lines, such as a form's field."""

    page: int
    down: float
    text: str


@dataclass(frozen=True)
class _Body:
    """The measures of the main text. `margins` has the left and right one for each side of a sheet and each column."""

    height: float
    pitch: float
    margins: dict[tuple[int, int], tuple[float, float]]

    def inset(self, line: Line) -> float:
        """In line heights."""
        return (line.left - self.margins[line.page % 2, line.column][0]) / self.height

    def is_wrapped(self, last: Line, line: Line) -> bool:
        """Whether the line's first word had no room in the last one. An inset may be on both sides."""
        left, right = self.margins[last.page % 2, last.column]
        inset = min(max(min(last.left, line.left) - left, 0), 4 * self.height)
        return last.right + line.first_word + self.height > right - inset and "\t" not in last.text + line.text


def _without_furniture(lines: list[Line]) -> list[Line]:
    """Page numbers and running heads are near a page's edge, where other pages have the same but for digits."""
    downs: dict[int, list[float]] = defaultdict(list)
    for line in lines:
        downs[line.page].append(line.down)
    ends = {page: (min(found) + 2, max(found) - 2) for page, found in downs.items()}
    keys = [(_DIGITS.sub("", line.text).strip(), round(line.down / 4)) if line.is_at_edge else None for line in lines]
    counts = Counter(key for key, _ in {(key, line.page) for key, line in zip(keys, lines, strict=True)})

    def is_number(line: Line) -> bool:
        return not ends[line.page][0] < line.down < ends[line.page][1] and bool(_PAGE_NUMBER.fullmatch(line.text))

    return [
        line for line, key in zip(lines, keys, strict=True) if not (key and counts[key] > 1) and not is_number(line)
    ]


def _without_lone_heads(lines: list[Line], body: _Body) -> list[Line]:
    """A single page has no other to compare with. Its head and foot stand well apart, in small type, at the edge."""
    if len({line.page for line in lines}) > 1:
        return lines
    inner = [line.down for line in lines if not line.is_at_edge]
    top, bottom = min(inner, default=0), max(inner, default=math.inf)
    for down in sorted((line.down for line in lines), key=lambda down: max(top - down, down - bottom)):
        if top - _HEAD_GAP * body.pitch <= down <= bottom + _HEAD_GAP * body.pitch:
            top, bottom = min(top, down), max(bottom, down)
    return [
        line
        for line in lines
        if top <= line.down <= bottom or line.height > body.height + 0.5 or _CLOSED.match(line.text)
    ]


def _measure(lines: list[Line]) -> _Body:
    heights: Counter[float] = Counter()
    columns: dict[tuple[int, int], list[Line]] = defaultdict(list)
    for line in lines:
        heights[round(line.height, 1)] += len(line.text)
        columns[line.page % 2, line.column].append(line)
    height = max(heights.most_common(1)[0][0], 1)
    steps = [(b.down - a.down, b.text[0].islower()) for a, b in pairwise(lines) if b.down - a.down > height / 2]
    pitch = median([step for step, is_inside in steps if is_inside] or [1.2 * height])
    margins = {}
    for key, found in columns.items():
        lefts, rights = sorted(line.left for line in found), sorted(line.right for line in found)
        margins[key] = lefts[len(found) // 10], rights[-1 - len(found) // 10]
    return _Body(height, pitch, margins)


def _starts_paragraph(group: list[Line], line: Line, body: _Body) -> bool:
    last = group[-1]
    step, is_closed = line.down - last.down, bool(_CLOSED.match(last.text))
    if max(line.height, last.height) > _HEADING_HEIGHT * min(line.height, last.height) and not line.text[0].islower():
        return True
    if line.page != last.page or step < -body.height:
        return not body.is_wrapped(last, line) or (is_closed and body.inset(line) > body.inset(last) + 0.5)
    if step > _PARAGRAPH_GAP * body.pitch * max(last.height / body.height, 1):
        return True
    if is_closed and (line.left > last.left + body.height / 2) and not _ITEM.match(group[0].text):
        return line.left > group[0].left - 1 and not line.text[0].islower()
    return is_closed and not body.is_wrapped(last, line) and len(group) > 1 and body.is_wrapped(group[-2], last)


def _text(group: list[Line], body: _Body) -> str:
    """A line break stays after a hyphen, so that the word can be mended later."""
    pieces = [group[0].text]
    for last, line in pairwise(group):
        is_joined = body.is_wrapped(last, line) and not _ITEM.match(line.text)
        is_broken = last.text[-1] in "-‐\xad" and last.text[-2:-1].isalnum()
        pieces += " " if is_joined and not is_broken else "\n", line.text
    return "".join(pieces)


def paragraphs(lines: list[Line], others: list[Block]) -> str:
    """Large type is a heading; a lone paragraph of several lines that is set in from the margin is a quotation.

    Each of the other blocks comes before the first paragraph that starts below it.
    """
    others = sorted(others, reverse=True)
    lines = _without_furniture([line for line in lines if line.text])
    if not lines:
        return blocks.joined(block.text for block in reversed(others))
    body = _measure(lines)
    lines = _without_lone_heads(lines, body)
    groups = [[lines[0]]]
    for line in lines[1:]:
        if _starts_paragraph(groups[-1], line, body):
            groups.append([])
        groups[-1].append(line)
    insets = [False, *(all(1 < body.inset(line) < 8 for line in group) for group in groups), False]
    found = []
    for i, group in enumerate(groups, 1):
        text = _text(group, body)
        is_alone = insets[i] and not insets[i - 1] and not insets[i + 1] and not _ITEM.match(text)
        if len(group) <= 4 and all(line.height > _HEADING_HEIGHT * body.height for line in group):
            text = blocks.heading(text)
        elif is_alone and len(group) > 1 and all(body.is_wrapped(*pair) for pair in pairwise(group)):
            text = blocks.quotation(text)
        while others and (others[-1].page, others[-1].down) < (group[0].page, group[0].down):
            found.append(others.pop().text)
        found.append(text)
    return blocks.joined([*found, *(block.text for block in reversed(others))])
