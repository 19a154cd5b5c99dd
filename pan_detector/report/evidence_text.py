"""An explanation on the terminal."""

from bisect import bisect_left
from collections.abc import Iterator

from rich.text import Text

from ..results import Explanation
from ..signals.rank import BUCKETS
from .pieces import OWN_EVIDENCE, headline, pieces, probability, side
from .terminal import console, safe

_STYLES = {"human": "red", "even": "green", "machine": "blue underline"}
_RANK_STYLES = ("green", "yellow", "red", "magenta underline")


def _styled(e: Explanation) -> Iterator[tuple[int, int, str]]:
    if e.method == "gltr":
        return ((a, b, _RANK_STYLES[bisect_left(BUCKETS, t.rank)] if t else "") for a, b, t in pieces(e.text, e.tokens))
    if e.method in OWN_EVIDENCE:
        marked = pieces(e.text, e.highlights)
        return ((a, b, _STYLES["machine" if h.value > 0 else "human"] if h else "") for a, b, h in marked)
    return ((a, b, _STYLES[side(span)] if span else "") for a, b, span in pieces(e.text, e.spans))


def print_explanation(explanation: Explanation, title: str) -> None:
    out, text = console(), Text()
    for start, end, style in _styled(explanation):
        text.append(safe(explanation.text[start:end].replace("\r\n", "\n"), "\n\t"), style)
    drivers = ", ".join(f"{name} {push:+.1f}" for name, push in list(explanation.contributions.items())[:4])
    threshold = probability(explanation.threshold)
    out.print(Text(f"{safe(title)} - {headline(explanation)}", "bold"), soft_wrap=True)
    lines = [
        f"Threshold for 1% false positives: {threshold}. P_overall: {explanation.p_overall:.2f}.",
        *([f"Strongest signals, in log-odds towards machine: {drivers}."] if drivers else []),
        *explanation.notices,
    ]
    out.print("\n".join(lines), end="\n\n", soft_wrap=True)
    out.print(text, end="\n\n", soft_wrap=True)
    if out.color_system:
        sides = (Text(f"{name} ", style) for name, style in _STYLES.items())
        out.print(OWN_EVIDENCE.get(explanation.method) or Text.assemble("Similar spans are mostly: ", *sides))
    out.print("A score is advice, never proof.\n")
