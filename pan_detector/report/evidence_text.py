"""An explanation on the terminal."""

from collections.abc import Iterator

from rich.text import Text

from ..results import Explanation
from .evidence_finding import probability, record, wording
from .evidence_phrases import origin, phrases
from .evidence_pieces import OWN_EVIDENCE, UNLABELLED, highlights, in_whole_words, pieces, ranks
from .terminal import console, safe

_STYLES = {
    "machine": "blue underline",
    "unsure": "underline",
    "for-machine": "blue underline",
    "for-human": "green",
    "rank0": "green",
    "rank1": "yellow",
    "rank2": "red",
    "rank3": "magenta underline",
}
_LABELS = {"machine": "machine-written", "unsure": "in doubt"}


def _marked(e: Explanation) -> Text:
    """Brackets repeat the colours, which a pipe or a log loses. A baseline with its own evidence takes the colours."""
    passages = [passage for passage in in_whole_words(e.text, e.passages) if passage.verdict in _LABELS]
    own, text = ranks(e) if e.method == "gltr" else highlights(e), Text()
    for start, end, (passage, left_out, mark) in pieces(e.text, passages, e.left_out, own):
        if passage and passage.start == start:
            text.append(f"[[{_LABELS[passage.verdict]}: ", "bold")
        labelled = left_out if left_out and left_out.reason not in UNLABELLED else None
        if labelled and labelled.start == start:
            text.append(f"[[not judged, {labelled.reason}: ", "dim")
        kind = mark.kind if mark else passage.verdict if passage and not own else ""
        words = safe(e.text[start:end].replace("\r\n", "\n"), "\n\t")
        text.append(words, "dim" if left_out else _STYLES.get(kind, ""))
        for part, style in (labelled, "dim"), (passage, "bold"):
            if part and part.end == end:
                text.append("]]", style)
    text.rstrip()
    return text


def _leads(e: Explanation) -> Iterator[str]:
    shown = phrases(e)
    if shown.leads:
        yield f"{shown.tally} These weigh most:"
        for lead in shown.leads:
            yield f'- "{lead.text}": {lead.votes}'
            if n := lead.quoted:
                yield f'  "...{n.before}{n.text}{n.after}..." {"; ".join(filter(None, origin(n)))}'
        yield shown.unquoted


def print_explanation(e: Explanation, title: str) -> None:
    out, said = console(), wording(e)
    pushes = ", ".join(f"{name} {push:+.1f}" for name, push in {"baseline": e.baseline, **e.contributions}.items())
    figures = " ".join(f"{name}: {value}." for name, value in said.figures.items())
    specialists = [
        f"For specialists: the verdict machine needs {probability(e.threshold)}. "
        f"P_overall: {probability(e.p_overall)}.",
        f"Log-odds towards machine: {pushes}." if e.contributions else "",
        *e.technical_notes,
        OWN_EVIDENCE.get(e.method, "") if out.color_system else "",
    ]

    def lines(*found: str, style: str = "") -> Text:
        return Text("\n".join(map(safe, filter(None, found))), style)

    parts = (
        Text("\n").join([lines(f"{title}: {said.headline}", style="bold"), lines(figures, *e.notices)]),
        lines(said.reliability),
        lines(said.advice),
        _marked(e),
        lines(*_leads(e)),
        lines(*specialists, style="dim"),
        lines(*(f"{name}: {value}" for name, value in record(e.provenance).items()), style="dim"),
    )
    for part in filter(None, parts):
        out.print(part, soft_wrap=True)
        out.print()
