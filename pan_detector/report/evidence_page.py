"""An explanation as one self-contained page."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import asdict
from itertools import groupby
from typing import Any

import regex

from ..results import Explanation
from ..signals.rank import BUCKETS
from .pieces import OWN_EVIDENCE, VERDICTS, pieces, probability, side
from .templating import render

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Default_Ignorable_Code_Point}]+")


def _view(title: str, explanation: Explanation) -> dict[str, Any]:
    text = explanation.text
    disguised = {i for start, end in explanation.disguises for i in range(start, end)}

    def runs(start: int, end: int) -> list[dict[str, Any]]:
        found = []
        for is_disguise, positions in groupby(range(start, end), disguised.__contains__):
            run = "".join(text[i] for i in positions)
            codes = " ".join(f"U+{ord(char):04X}" for char in run[:8]) if is_disguise else None
            found.append({"text": run, "codes": codes, "invisible": is_disguise and bool(_INVISIBLE.fullmatch(run))})
        return found

    spans = [(runs(start, end), span) for start, end, span in pieces(text, explanation.spans)]
    tokens = [(runs(start, end), token) for start, end, token in pieces(text, explanation.tokens)]
    return {
        "title": title,
        "e": explanation,
        "verdict": VERDICTS[explanation.verdict],
        "largest": max([1.0, *map(abs, explanation.contributions.values())]),
        "spans": [{"runs": parts, "side": span and side(span)} for parts, span in spans],
        "tokens": [
            {"runs": parts, "rank": t and t.rank, "bucket": t and bisect_left(BUCKETS, t.rank)} for parts, t in tokens
        ],
        "highlights": [
            {"runs": runs(start, end), "note": h and h.note, "side": h and ("machine" if h.value > 0 else "human")}
            for start, end, h in pieces(text, explanation.highlights)
        ],
        "data": [asdict(span) for _, span in spans if span],
    }


def evidence_page(explanations: Mapping[str, Explanation], p_text2_human: float | None = None) -> str:
    """`explanations` are by title; two stand side by side."""
    views = [_view(title, explanation) for title, explanation in explanations.items()]
    own = OWN_EVIDENCE.get(views[0]["e"].method)
    shown = "spans" if own is None else "ranks" if own is OWN_EVIDENCE["gltr"] else "own"
    return render(
        "evidence.html", views=views, shown=shown, own=own, p_text2_human=p_text2_human, probability=probability
    )
