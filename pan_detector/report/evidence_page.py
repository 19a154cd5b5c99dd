"""An explanation as one self-contained page."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import regex
from markupsafe import Markup, escape

from ..results import Explanation
from ..text.marks import Neighbour, Passage, Span
from .evidence_finding import finding, pair_finding, probability
from .evidence_pieces import OWN_EVIDENCE, UNLABELLED, Mark, highlights, in_whole_words, pieces, ranks
from .templating import render

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Default_Ignorable_Code_Point}]+")
_BLANK_LINES = regex.compile(r"(?>\r\n|[\r\n])(?:[ \t]*+(?>\r\n|[\r\n]))+")
_MOST_NEIGHBOURS = 5000  # for the marked passages, and as many for the rest of the text


def _disguises(e: Explanation) -> list[Mark]:
    found = ((start, end, e.text[start:end]) for start, end in sorted(e.disguises))
    return [
        Mark(start, end, "gap" * bool(_INVISIBLE.fullmatch(run)), " ".join(f"U+{ord(char):04X}" for char in run[:8]))
        for start, end, run in found
    ]


def _html(text: str, disguise: Mark | None) -> str:
    if disguise is None:
        return escape(text)
    return f'<mark class="{disguise.kind}" title="Hidden or look-alike: {disguise.note}">{escape(text)}</mark>'


def _paragraphs(e: Explanation, passages: list[Passage], spans: list[Span]) -> Iterator[list[dict[str, Any]]]:
    """Each as its runs. A run lies in one passage, or in one part that was left out, or in neither."""
    breaks = [Mark(*found.span()) for found in _BLANK_LINES.finditer(e.text)]
    passage_numbers = {passage.start: i for i, passage in enumerate(passages)}
    span_numbers = {span.start: i for i, span in enumerate(spans)}
    seen: set[Any] = {part for part in e.left_out if part.reason in UNLABELLED}
    cut = pieces(e.text, breaks, e.left_out, passages, spans, _disguises(e))
    for is_break, paragraph in groupby(cut, lambda piece: piece[2][0] is not None):
        if is_break:
            continue
        runs: list[dict[str, Any]] = []
        for part, run in groupby(paragraph, lambda piece: piece[2][1] or piece[2][2]):
            is_passage, html = isinstance(part, Passage), []
            for span, own in groupby(run, lambda piece: piece[2][3]):
                words = "".join(_html(e.text[start:end], parts[4]) for start, end, parts in own)
                html.append(
                    f'<span data-s="{span_numbers[span.start]}">{words}</span>' if span and is_passage else words
                )
            number = passage_numbers[part.start] if is_passage else None
            runs.append({"html": Markup("".join(html)), "part": part, "passage": number, "first": part not in seen})
            seen.add(part)
        yield runs


def _coloured(e: Explanation, marks: Sequence[Mark]) -> Markup:
    found = []
    for start, end, (mark, disguise) in pieces(e.text, marks, _disguises(e)) if marks else ():
        html = _html(e.text[start:end], disguise)
        found.append(f'<span class="{mark.kind}" title="{escape(mark.note)}">{html}</span>' if mark else html)
    return Markup("".join(found))


def _span_data(text: str, passages: list[Passage], spans: list[Span]) -> dict[str, Any]:
    """Every span keeps its votes. The longer the text, the fewer neighbours it lists; a marked span, one at least."""
    marked = [passage for passage in passages if passage.verdict in ("machine", "unsure")]
    is_marked = {span.start: bool(own) for _, _, (span, own) in pieces(text, spans, marked) if span}
    counts = Counter(is_marked.values())
    origins: dict[tuple[str, str, str], int] = {}

    def row(n: Neighbour) -> list[Any]:
        quote = [] if n.text is None else [n.before, n.text, n.after]
        return [origins.setdefault((n.label, n.source, n.model), len(origins)), round(n.similarity, 2), *quote]

    rows = []
    for span in spans:
        listed = span.neighbours[: _MOST_NEIGHBOURS // counts[is_marked[span.start]] or is_marked[span.start]]
        rows.append([sum(n.label == "machine" for n in span.neighbours), len(span.neighbours), *map(row, listed)])
    return {"spans": rows, "origins": list(origins)}


def _view(title: str, e: Explanation) -> dict[str, Any]:
    # Without passages, the whole text stands in for one, so that its spans can still be opened.
    whole = Passage(start=0, end=len(e.text), p_machine=e.p_machine, verdict="whole")
    passages, spans = in_whole_words(e.text, e.passages or [whole]), in_whole_words(e.text, e.spans)
    pushes = {"baseline": e.baseline, **e.contributions}
    return {
        "title": title,
        "e": e,
        "finding": finding(e),
        "passages": passages,
        "paragraphs": _paragraphs(e, passages, spans),
        "data": _span_data(e.text, passages, spans),
        "pushes": pushes,
        "largest": max(1.0, *map(abs, pushes.values())),
        "ranks": _coloured(e, ranks(e)),
        "highlights": _coloured(e, highlights(e)),
        "own": OWN_EVIDENCE.get(e.method),
    }


def evidence_page(explanations: Mapping[str, Explanation], p_text2_human: float | None = None) -> str:
    """`explanations` are by title; two stand side by side."""
    return render(
        "evidence.html",
        views=[_view(title, explanation) for title, explanation in explanations.items()],
        p_text2_human=p_text2_human,
        pair_finding=pair_finding,
        probability=probability,
    )
