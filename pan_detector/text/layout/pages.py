"""What printing adds to a text: page numbers, running heads, line numbers and rules."""

from collections import Counter

from ..patterns import lazy
from .lines import Line, Part, Reason, runs

_PAGE_NUMBER = lazy(
    r"[-–—\[(|~ ]{0,4}(?:(?i:page|p\.|pg\.?|seite|página|pagina) ?)?"
    r"(?:\d{1,4}(?: ?(?:/|\p{Ll}{2,3}) ?\d{1,4})?|[ivx]{1,5})(?: ?\| ?P ?a ?g ?e)?[-–—\])|~ ]{0,4}"
)
_LINE_NUMBER = lazy(r"(\d{1,5})[:|]?[ \t]+(?=\S)")
_DIGITS = lazy(r"\d+")
_ALPHANUMERIC = lazy(r"[\p{L}\p{N}]")
_FEWEST_NUMBERED_LINES = 4
_LONGEST_REPEAT = 15  # characters
_LONGEST_HEAD = 16  # words


def line_numbers(lines: list[Line]) -> list[Part]:
    """The numbers down the margin of a manuscript. They are taken off their lines."""
    numbers = [(i, _LINE_NUMBER.match(line.text)) for i, line in enumerate(lines)]
    parts = []
    for start, end in runs(numbers, lambda item: item[1] and (int(item[1][1]) - item[0],)):
        rests = [(lines[i], found.end()) for i, found in numbers[start:end] if found]
        if len(rests) >= _FEWEST_NUMBERED_LINES and 3 * sum(line.text[n].islower() for line, n in rests) > len(rests):
            for i, (line, size) in enumerate(rests, start):
                parts.append(Part(line.start, line.start + size, Reason.LINE_NUMBER))
                lines[i] = Line(line.start + size, line.text[size:], 0, line.is_apart)
    return parts


def _is_rule(text: str, longest_mark: int) -> bool:
    """Whether a line is only symbols, or a few characters repeated. A short one may be punctuation."""
    if _ALPHANUMERIC.search(text):
        return len(text) > _LONGEST_REPEAT and len(set(text) - {" "}) <= 3
    return len(text) > longest_mark


def mark_pages(lines: list[Line]) -> None:
    """A running head is a short line that recurs, and that once stands by a page number or cuts a sentence."""
    for i, line in enumerate(lines):
        if line.reason:
            continue
        is_in_sentence = i > 0 and lines[i - 1].runs_on and not line.is_apart
        if _PAGE_NUMBER.fullmatch(line.text):
            line.reason = Reason.PAGE_NUMBER
        elif _is_rule(line.text, longest_mark=8 if is_in_sentence or line.is_closed else 2):
            line.reason = Reason.SYMBOLS
    keys = [
        _DIGITS.sub("", " ".join(line.text.split())).strip() if not line.reason and line.size <= _LONGEST_HEAD else ""
        for line in lines
    ]
    counts = Counter(keys)
    is_furniture = [line.reason or (key and counts[key] > 1) for line, key in zip(lines, keys, strict=True)]
    proof: Counter[str] = Counter()
    for i, (line, key) in enumerate(zip(lines, keys, strict=True)):
        if len(key) > 3 and counts[key] > 1 and not line.text[0].islower() and not line.item:
            before = next((lines[j] for j in range(i - 1, max(i - 4, -1), -1) if not is_furniture[j]), None)
            after = next((other for other in lines[i + 1 : i + 4] if other.text[0].islower()), None)
            cuts = before and after and before.runs_on and (line.is_apart or not line.is_full) and not line.is_closed
            proof[key] += bool(cuts) or any(
                other.reason == Reason.PAGE_NUMBER for other in lines[max(i - 1, 0) : i + 2]
            )
    for line, key in zip(lines, keys, strict=True):
        if key and 3 * proof[key] >= counts[key]:
            line.reason = Reason.RUNNING_HEAD
