"""An explanation on the terminal."""

from rich.text import Text

from ..results import Explanation
from .evidence_finding import finding, probability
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


def print_explanation(explanation: Explanation, title: str) -> None:
    e, out, found = explanation, console(), finding(explanation)
    pushes = ", ".join(f"{name} {push:+.1f}" for name, push in {"baseline": e.baseline, **e.contributions}.items())
    specialists = [
        f"For specialists: P(machine) = {probability(e.p_machine)}. "
        f"Threshold for 1% false positives: {probability(e.threshold)}. P_overall: {e.p_overall:.2f}.",
        *([f"Log-odds towards machine: {pushes}."] if e.contributions else []),
        *found.technical,
        *([OWN_EVIDENCE[e.method]] if e.method in OWN_EVIDENCE and out.color_system else []),
    ]
    blocks = (
        Text("\n").join([Text(f"{safe(title)}: {found.headline}", "bold"), *map(Text, found.cautions)]),
        Text(found.reliability),
        Text(found.advice),
        _marked(e),
        Text("\n".join(specialists), "dim"),
    )
    for block in filter(None, blocks):
        out.print(block, soft_wrap=True)
        out.print()
