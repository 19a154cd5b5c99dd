"""The spans that are worth reading, and their neighbours in plain words."""

from dataclasses import dataclass

from ..corpora.sources import credited
from ..results import Explanation
from ..text.marks import Neighbour, Span
from ..text.words import count_words
from .evidence_pieces import in_whole_words, pieces

_LEADING = 3
_NO_WORDS = "Some similar phrases are counted but not quoted, because their texts could not be downloaded."


@dataclass(frozen=True)
class Lead:
    """`number` is its place among the phrases, and `quoted` its closest neighbour that votes as most do."""

    number: int
    text: str
    votes: str
    quoted: Neighbour | None


@dataclass(frozen=True)
class Phrases:
    """`tally` counts both sides, since the `leads` are chosen from one."""

    spans: list[Span]
    leads: list[Lead]
    tally: str
    unquoted: str


def origin(n: Neighbour) -> tuple[str, str]:
    """Who wrote it, and where it is from."""
    return "A person" if n.label == "human" else f"A machine{f' ({n.model})' * bool(n.model)}", credited(n.source)


def machine_votes(span: Span) -> int:
    return sum(n.label == "machine" for n in span.neighbours)


def _lean(span: Span) -> float:
    """From -1, where people wrote every neighbour, to 1."""
    return 2 * machine_votes(span) / len(span.neighbours) - 1


def _lead(e: Explanation, number: int, span: Span) -> Lead:
    label, authors = ("machine", "Machines") if _lean(span) > 0 else ("human", "People")
    agreeing = [n for n in span.neighbours if n.label == label]
    votes = f"{authors} wrote {len(agreeing)} of the {len(span.neighbours)} most similar phrases."
    text = " ".join(e.text[span.start : span.end].split())
    return Lead(number, text, votes, next((n for n in agreeing if n.text), None))


def phrases(e: Explanation) -> Phrases:
    """A single word says nothing to a reader, so it is not shown.

    The leads come from the marked passages if there are any, and lean as the finding does. A phrase weighs more the
    longer it is, the closer its neighbours are, and the more of them agree.
    """
    spans = [s for s in in_whole_words(e.text, e.spans) if s.neighbours and count_words(e.text[s.start : s.end]) > 1]
    marked = [passage for passage in e.passages if passage.verdict == "machine"]
    inside = {span.start for _, _, (span, passage) in pieces(e.text, spans, marked) if span and (passage or not marked)}
    leans = {i: _lean(span) for i, span in enumerate(spans) if span.start in inside and e.status == "ok"}
    side = 1 if marked else {"machine": 1, "human": -1}.get(e.verdict, 0)
    weights = {
        i: abs(lean) * spans[i].r * (spans[i].end - spans[i].start)
        for i, lean in leans.items()
        if lean and lean * side >= 0
    }
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)
    tally = (
        f"Of the {len(leans):,} phrases in the {'marked passages' if marked else 'text'}, "
        f"{sum(lean > 0 for lean in leans.values()):,} are most like machines' wording, "
        f"and {sum(lean < 0 for lean in leans.values()):,} are most like people's."
    )
    leads = [_lead(e, i, spans[i]) for i in heaviest[:_LEADING]]
    lacks_words = any(n.text is None for span in spans for n in span.neighbours)
    return Phrases(spans, leads, tally * bool(leads), _NO_WORDS * lacks_words)
