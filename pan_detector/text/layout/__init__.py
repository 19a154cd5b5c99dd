"""Telling, by its form, which parts of a text are not its author's prose."""

from ..capitals import ordinary_case
from ..mapped import Mapped
from ..vocabulary import Vocabulary
from .body import around_body, words_in_sentences
from .cells import around_sentences
from .code import mark_code
from .labels import mark_labels
from .lines import Cut, Part, Reason, find_margin, lines_of, paragraphs_of
from .markup import marked_up, padding
from .pages import line_numbers, mark_pages
from .quotations import mark_indented_quotations, mark_quoted_lines
from .references import mark_references
from .tables import mark_contents, mark_tables

__all__ = ["Cut", "Part", "Reason", "around_body", "around_sentences", "merged", "not_prose", "words_in_sentences"]


def _blanked(text: str, parts: list[Part]) -> str:
    """The text with line breaks in place of the parts, so that positions hold."""
    return Mapped.of(text).edit((start, end, "\n" * (end - start)) for start, end, _ in parts).text if parts else text


def _by_lines(text: str, vocabulary: Vocabulary) -> list[Part]:
    if text.isupper():  # the rules go by case
        text = Mapped.of(text).edit(ordinary_case(text, vocabulary)).text
    lines = lines_of(text)
    parts = line_numbers(lines)
    find_margin(lines)
    for mark in mark_quoted_lines, mark_contents, mark_tables, mark_code, mark_pages:
        mark(lines)
    paragraphs = paragraphs_of(lines)
    for judge in mark_references, mark_indented_quotations, mark_labels:
        judge(paragraphs)
    return parts + [Part(line.start, line.end, line.reason) for line in lines if line.reason]


def merged(text: str, parts: list[Part]) -> list[Part]:
    """In order and apart. Neighbours with the same reason are one part."""
    found: list[Part] = []
    for part in sorted(parts):
        last = found[-1] if found else None
        if last and (part.start < last.end or (part.reason == last.reason and not text[last.end : part.start].strip())):
            found[-1] = last._replace(end=max(last.end, part.end))
        else:
            found.append(part)
    return found


def not_prose(text: str, vocabulary: Vocabulary) -> list[Part]:
    """The parts to leave out."""
    parts = marked_up(text)
    rest = _blanked(text, parts)
    if len(text.strip().splitlines()) > 1:
        parts += _by_lines(rest, vocabulary)
    parts += padding(_blanked(text, sorted(parts)))
    return merged(text, parts)
