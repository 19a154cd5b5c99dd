"""Sentences that are set apart as a quotation or as code. Where they are most of a text, they are its body."""

import regex

from ..patterns import lazy
from ..words import count_words
from .code import is_listing
from .lines import Cut, Part, Piece, Reason

_LINE_START = r"(?<![^\n\r\v\f\x85\u2028\u2029])"
_MARGIN = lazy(rf"{_LINE_START}[ \t>]++(?=\S)")
_DELIMITER = lazy(
    r"(?<=(?:\A|[\r\n])[ \t]*)(?:```|~~~)[^\r\n]{0,90}|(?:```|~~~)(?![^\r\n])|</?(?:pre|code|blockquote)\b[^<>]*+>"
)
_MARKS = lazy(rf"""{_LINE_START}[*_]?(["“«])[^"“”«»]++(["”»])""")
_MARKUP = lazy(rf"{_LINE_START}[ \t>]++|{_DELIMITER.pattern}|<[^<>]{{1,300}}+>")
_BLANK_LINE = lazy(r"(?>\r\n|[\r\n])[ \t]*+[\r\n]")


def words_in_sentences(part: str, reason: Reason) -> int:
    """Of a part that is left out. Code without a fence has none, since it was known by its form."""
    if reason is Reason.CODE and not _DELIMITER.search(part):
        return 0
    blocks = (Piece(block.strip()) for block in _BLANK_LINE.split(_MARKUP.sub("", part)))
    return sum(
        block.size for block in blocks if block.is_prose and (reason is Reason.QUOTATION or not is_listing(block))
    )


def around_body(text: str, parts: list[Part]) -> list[Cut]:
    """What sets the body apart, if it is set apart: fences and tags, or else a margin, or else quotation marks."""
    sizes = {
        part: words_in_sentences(text[part.start : part.end], part.reason)
        for part in parts
        if part.reason in (Reason.QUOTATION, Reason.CODE)
    }
    body = [part for part, size in sizes.items() if size]
    if not body or sum(sizes.values()) <= count_words(text) - sum(count_words(text[a:b]) for a, b, _ in parts):
        return []
    if found := [found for start, end, _ in body for found in _DELIMITER.finditer(text, start, end)]:
        return [Cut(*delimiter.span(), Reason.MARKUP, "\n") for delimiter in found]
    # A part starts after its first line's indentation.
    lines = [(len(text[:start].rstrip(" \t")), end) for start, end, _ in body]
    if widths := [len(margin) for start, end in lines for margin in _MARGIN.findall(text, start, end)]:
        margins = regex.finditer(rf"{_LINE_START}[ \t>]{{1,{min(widths)}}}", text)
        return [Cut(*margin.span(), None) for margin in margins]
    quoted = (found for start, end, _ in body for found in _MARKS.finditer(text, start, end))
    return [Cut(*found.span(mark), None) for found in quoted for mark in (1, 2)]
