"""What a text holds but does not show: comments, and elements that HTML hides."""

from collections.abc import Iterator

import regex

from . import placeholders
from .layout import Cut, Reason
from .patterns import lazy
from .words import WORD, has_any

_HIDING_TAG = lazy(
    r'(?i)^<(?:del|template)\b|(?<!="[^"]*) hidden[ =>]|display: ?none|visibility: ?hidden'
    r"|(?:font-size|opacity): ?0(?![.\d])|font-size: ?[0-3](?:\.\d+)?p[tx]"
    r"""|(?<![-\w])color[:=] ?["']?(?:transparent|(?<!background.*)(?:white|#fff|#ffffff)\b(?!.*background))"""
)
_OPENING = lazy(
    # In a listing, all is shown.
    r"(?:(?<![^\r\n])[ \t]{0,12}+(?P<fence>`{3,12}+|~{3,12}+)(?s:.*?)(?P=fence)|`[^`\r\n]{1,300}+`)(*SKIP)(*FAIL)"
    r"|(?P<comment><!--|\{>>)|<(?P<element>\w{1,12}+)\b[^<>]{0,500}+>"
    # Markdown's comment is a link's definition that nothing uses.
    r"""|(?<![^\r\n]) {0,3}\[[^\[\]\r\n]{1,20}\]: ?(?:#|<>) (?:\((?:[^()]|\([^()]*+\))*+\)|"[^"]*+"|'[^']*+')"""
)
_CLOSINGS = {"<!--": "-->", "{>>": "<<}"}
_ANCHOR = lazy(r"\[[a-z]{1,2}\]")
_TAG = lazy(
    r"<[^<>!]*+>|<!--|-->|\A *\[[^\[\]]*+\]:|\\(?:begin|end|\w*color|fontsize\{[^{}]*\})\{[^{}]*\}|\\[a-zA-Z]++"
)


def _end(text: str, opening: regex.Match[str]) -> int | None:
    if comment := opening["comment"]:
        end = text.find(_CLOSINGS[comment], opening.end())
        return end + len(_CLOSINGS[comment]) if end >= 0 else None
    if not (name := opening["element"]):
        return opening.end()
    depth = 0
    for tag in regex.finditer(rf"(?i)<(/?){name}\b[^<>]*+>", text, pos=opening.start()):
        if not (depth := depth + (-1 if tag[1] else 1)):
            return tag.end()
    return None


def hidden(text: str) -> Iterator[Cut]:
    """An opening that is never closed hides nothing."""
    if not has_any(text, ["<", "]:"]):
        return
    done, unclosed = 0, set()
    while found := _OPENING.search(text, done):
        done, kind = found.end(), found["comment"] or found["element"]
        if found["element"] and not _HIDING_TAG.search(found[0]):
            continue
        if kind not in unclosed and (end := _end(text, found)):
            yield Cut(found.start(), done := end, Reason.HIDDEN)
        else:
            unclosed.add(kind)


def margin_notes(text: str) -> Iterator[Cut]:
    """Google Docs saves comments as the last lines, each after the letter that marks its place."""
    start = text.rfind("\n[a]") + 1
    lines = text[start:].strip().splitlines() if start else []
    anchors = {line[: line.find("]") + 1] for line in lines if line}
    if lines and all(map(_ANCHOR.fullmatch, anchors)) and "[a]" in text[:start]:
        places = (found for found in _ANCHOR.finditer(text, 0, start) if found[0] in anchors)
        yield from (Cut(*found.span(), Reason.MARKUP) for found in places)
        yield Cut(start, len(text), Reason.HIDDEN)


def told(text: str) -> Iterator[Cut]:
    """The placeholders by which a file's reader tells of hidden text and of pictures."""
    for found in placeholders.PATTERN.finditer(text):
        yield Cut(*found.span(), Reason.HIDDEN if found["hidden"] else Reason.PICTURE, " ")


def words_in(part: str) -> int:
    """Of a part that is hidden, or that is a placeholder."""
    if found := placeholders.PATTERN.fullmatch(part):
        return int(found["hidden"] or found["picture"])
    return sum(any(map(str.isalnum, word)) for word in WORD.findall(_TAG.sub(" ", part)))
