"""Block quotations."""

from collections import Counter

from ..patterns import lazy
from .lines import Line, Paragraph, Reason

_QUOTED = lazy(r">(?![=.:_<]| ?\d[\d.,]*+%|\d)")
_ATTRIBUTION = lazy(r"(?:[—―–~]|--?) ?\p{Lu}")
_IN_MARKS = lazy(r"""[*_]?["“«][^"“”«»]++["”»][*_.]?(?: ?\([^()]{1,60}\)\.?)?""")
_CITATION = lazy(r"""(?r)[.!?]["”]? \([^()]{0,60}\d\)""")  # after the full stop, as only a block has it
_INSET, _DEEPEST = 4, 12  # columns; a line further in is centred
_SHORTEST_IN_MARKS = 30  # words


def mark_quoted_lines(lines: list[Line]) -> None:
    for i, line in enumerate(lines):
        is_in_sentence = i > 0 and not line.is_apart and lines[i - 1].runs_on and not lines[i - 1].reason
        if _QUOTED.match(line.text) and not is_in_sentence:
            line.reason = Reason.QUOTATION


def mark_indented_quotations(paragraphs: list[Paragraph]) -> None:
    """Paragraphs set in from the margin, and those in quotation marks that are announced or credited.

    One indented line may as well be a paragraph with an indented start. So it needs such a sign too, or to stand
    apart in a text whose paragraphs are not indented.
    """
    margins: Counter[int] = Counter()
    body = [paragraph for paragraph in paragraphs if paragraph.has_sentence and not paragraph.reason]
    for paragraph in body:
        margins[min(line.indent for line in paragraph.lines)] += paragraph.size
    margin = min((indent for indent, size in margins.items() if 4 * size >= margins.total()), default=0)
    has_dialogue = sum(paragraph.text[0] in '"“«' for paragraph in paragraphs) > max(2, len(paragraphs) / 5)
    is_flush = 3 * sum(p.size for p in body if p.lines[0].indent == margin) >= 2 * margins.total()
    is_in_list = False
    for i, paragraph in enumerate(paragraphs):
        inset = min(line.indent for line in paragraph.lines) - margin
        is_in_list = bool(paragraph.item) or (is_in_list and inset > 0)
        if paragraph.reason or is_in_list or paragraph.size < 6 or (inset > _DEEPEST and not paragraph.has_sentences):
            continue
        before, after = paragraphs[i - 1] if i else None, paragraphs[i + 1] if i + 1 < len(paragraphs) else None
        is_announced = bool(before and before.text.endswith(":") and before.lines[0].indent < margin + _INSET)
        is_credited = bool(after and _ATTRIBUTION.match(after.text) and after.size <= 12 and not after.is_closed)
        is_in_marks = not has_dialogue and bool(_IN_MARKS.fullmatch(paragraph.text))
        if inset >= _INSET:
            is_exception = is_flush and bool(before) and paragraph.is_apart and (not after or after.is_apart)
            is_cited = is_in_marks or bool(_CITATION.match(paragraph.text[-80:]))
            is_quoted = len(paragraph.lines) > 1 or is_announced or is_credited or is_cited or is_exception
        else:
            is_quoted = inset >= 2 and len(paragraph.lines) > 2
        if is_quoted or (is_in_marks and (is_credited or (is_announced and paragraph.size >= _SHORTEST_IN_MARKS))):
            paragraph.reason = Reason.QUOTATION
            if after and is_credited:
                after.reason = Reason.QUOTATION
