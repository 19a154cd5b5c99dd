"""An explanation as one self-contained page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import regex
from markupsafe import Markup, escape

from ..results import Explanation
from ..text.marks import Neighbour, Passage, Span
from .evidence_blocks import blocks
from .evidence_finding import pair_finding, probability, record, wording
from .evidence_phrases import machine_votes, origin, phrases
from .evidence_pieces import OWN_EVIDENCE, UNLABELLED, Mark, highlights, in_whole_words, pieces, ranks
from .templating import render

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Default_Ignorable_Code_Point}]+")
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


def _runs(e: Explanation, cells: list[Mark], passages: list[Passage], spans: list[Span]) -> dict[Mark, list[Any]]:
    """By cell. A run lies in one passage, or in one part that was left out, or in neither."""
    passage_numbers = {passage.start: i for i, passage in enumerate(passages)}
    span_numbers = {span.start: i for i, span in enumerate(spans)}
    seen: set[Any] = {part for part in e.left_out if part.reason in UNLABELLED}
    runs: dict[Mark, list[Any]] = {cell: [] for cell in cells}
    cut = (piece for piece in pieces(e.text, cells, e.left_out, passages, spans, _disguises(e)) if piece[2][0])
    for (cell, part), run in groupby(cut, lambda piece: (piece[2][0], piece[2][1] or piece[2][2])):
        is_passage, html = isinstance(part, Passage), []
        for span, own in groupby(run, lambda piece: piece[2][3]):
            words = "".join(_html(e.text[start:end], parts[4]) for start, end, parts in own)
            html.append(f'<span data-s="{span_numbers[span.start]}">{words}</span>' if span and is_passage else words)
        number = passage_numbers[part.start] if is_passage else None
        runs[cell].append({"html": Markup("".join(html)), "part": part, "passage": number, "first": part not in seen})
        seen.add(part)
    return runs


def _coloured(e: Explanation, marks: Sequence[Mark]) -> Markup:
    found = []
    for start, end, (mark, disguise) in pieces(e.text, marks, _disguises(e)) if marks else ():
        html = _html(e.text[start:end], disguise)
        found.append(f'<span class="{mark.kind}" title="{escape(mark.note)}">{html}</span>' if mark else html)
    return Markup("".join(found))


def _span_data(text: str, passages: list[Passage], spans: list[Span]) -> dict[str, Any]:
    """Every span keeps its votes. The longer the text, the fewer neighbours it quotes; a marked span, one at least."""
    marked = [passage for passage in passages if passage.verdict in ("machine", "unsure")]
    is_marked = {span.start: bool(own) for _, _, (span, own) in pieces(text, spans, marked) if span}
    counts = Counter(is_marked.values())
    origins: dict[tuple[str, ...], int] = {}

    def row(n: Neighbour) -> list[Any]:
        return [origins.setdefault((n.label, *origin(n)), len(origins)), n.before, n.text, n.after]

    rows = []
    for span in spans:
        most = _MOST_NEIGHBOURS // counts[is_marked[span.start]] or is_marked[span.start]
        quoted = [n for n in span.neighbours if n.text][:most]
        rows.append([machine_votes(span), len(span.neighbours), *map(row, quoted)])
    return {"spans": rows, "origins": list(origins)}


def _view(title: str, e: Explanation) -> dict[str, Any]:
    # Without passages, the whole text stands in for one, so that its spans can still be opened.
    whole = Passage(start=0, end=len(e.text), p_machine=e.p_machine, verdict="whole")
    passages, shown, layout = in_whole_words(e.text, e.passages or [whole]), phrases(e), list(blocks(e.text))
    pushes = {"baseline": e.baseline, **e.contributions}
    return {
        "title": title,
        "e": e,
        "wording": wording(e),
        "record": record(e.provenance),
        "passages": passages,
        "phrases": shown,
        "blocks": layout,
        "runs": _runs(e, [cell for block in layout for row in block.rows for cell in row], passages, shown.spans),
        "data": _span_data(e.text, passages, shown.spans),
        "pushes": pushes,
        "largest": max(1.0, *map(abs, pushes.values())),
        "ranks": _coloured(e, ranks(e)),
        "highlights": _coloured(e, highlights(e)),
        "own": OWN_EVIDENCE.get(e.method),
    }


def evidence_page(
    explanations: Mapping[str, Explanation], p_text2_human: float | None = None, index: str | None = None
) -> str:
    """`explanations` are by title; two stand side by side. `index` is the address of a scan's list."""
    return render(
        "evidence.html",
        views=[_view(title, explanation) for title, explanation in explanations.items()],
        p_text2_human=p_text2_human,
        index=index,
        pair_finding=pair_finding,
        probability=probability,
        origin=origin,
    )
