"""An explanation in plain sentences, for a reader who knows no statistics."""

from dataclasses import dataclass

from ..results import Explanation
from ..text.normalise import MUCH_UNJUDGED

_SHARES = {
    0.02: "A small part",
    1 / 10: "About a tenth",
    1 / 5: "About a fifth",
    1 / 4: "About a quarter",
    1 / 3: "About a third",
    1 / 2: "About half",
    2 / 3: "About two thirds",
    3 / 4: "About three quarters",
    0.85: "Most",
    0.95: "Nearly all",
}
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_UNFAMILIAR = "Formal or polished writing of a kind that the detector has not seen is flagged more often."
_ADVICE = {
    "machine": (
        "This finding is a reason to look closer, and is never proof. Read the text yourself, compare it with the "
        "author's other writing, and ask about drafts and sources. Do not act against a person on this finding alone."
    ),
    "unsure": (
        "Do not hold this result against the author. If the question matters, check a longer piece of their "
        "writing, or ask about drafts and sources."
    ),
    "human": (
        "Nothing here calls for action. It is not proof of a human author, though: machine text that was edited or "
        "reworded often passes as human."
    ),
}
_ADVICE_ON_THE_REST = (
    "This result neither clears the author nor counts against them. Read the parts that were not judged. If they are "
    "meant as the author's own words, check them by themselves, as plain text."
)


@dataclass(frozen=True)
class Finding:
    """`kind` is machine, unsure or human. `technical` are the notices that only a specialist can use."""

    kind: str
    headline: str
    cautions: list[str]
    reliability: str
    advice: str
    technical: list[str]


def probability(p: float) -> str:
    """Never 0 or 1, which would read as proof."""
    return f"{min(max(p, 0.001), 0.999):.3f}"


def _passages(count: int) -> str:
    return f"{_NUMBERS[count] if count < len(_NUMBERS) else count} passage{'s' * (count != 1)}"


def _how_often(rate: float | None, texts: str, outcome: str) -> str:
    if rate is None:
        return f"It has not been measured for this model how many human-written {texts} {outcome}."
    if not rate:
        return f"In tests, none of the human-written {texts} {outcome}, but it can happen."
    out_of = 100 if rate >= 0.0095 else 1000
    count = f"about {round(rate * out_of)}" if round(rate * out_of) else "fewer than 1"
    return f"In tests, {count} in {out_of:,} human-written {texts} {outcome}."


def _reliability(e: Explanation, marked: int) -> str:
    whole = _how_often(e.verdict_fpr, "texts", "were wrongly called machine-written")
    parts = _how_often(e.passage_fpr, "documents", "had a passage wrongly marked")
    if marked and e.verdict == "machine":
        return f"{parts} The text also reads as machine-written when taken whole. {whole} {_UNFAMILIAR}"
    if marked or e.verdict == "machine":
        return f"{parts if marked else whole} {_UNFAMILIAR}"
    return f"The detector is set to avoid false alarms, so it misses some machine writing. {whole}"


def _in_words(share: float) -> str:
    return _SHARES[min(_SHARES, key=lambda near: abs(near - share))]


def _headline(e: Explanation, marked: int) -> str:
    is_partial = e.unjudged_share >= MUCH_UNJUDGED
    text = "the judged text" if is_partial else "this text"
    if marked:
        if len(e.passages) == 1:
            return f"{text.capitalize()} reads as machine-written throughout."
        return f"{_in_words(e.machine_share)} of {text} reads as machine-written: {_passages(marked)}."
    if e.verdict == "machine":
        return f"Taken whole, {text} reads as machine-written{', though no one passage does' * bool(e.passages)}."
    if is_partial:
        return f"{_in_words(e.unjudged_share)} of this text was not judged, so it is unclear who wrote it."
    if not e.contributions:
        return "This text is too short to judge."
    if e.verdict == "human":
        unsure = sum(passage.verdict == "unsure" for passage in e.passages)
        return f"This text reads as human-written{f', with {_passages(unsure)} in doubt' * bool(unsure)}."
    return "It is unclear whether a person or a machine wrote this text."


def finding(e: Explanation) -> Finding:
    marked = sum(passage.verdict == "machine" for passage in e.passages)
    kind, is_scored = "machine" if marked else e.verdict, bool(e.contributions)
    return Finding(
        kind=kind,
        headline=_headline(e, marked),
        cautions=e.notices,
        reliability=_reliability(e, marked) if is_scored else "",
        advice=_ADVICE_ON_THE_REST if kind != "machine" and e.unjudged_share >= MUCH_UNJUDGED else _ADVICE[kind],
        technical=e.technical_notes,
    )


def pair_finding(p_text2_human: float) -> str:
    if abs(p_text2_human - 0.5) < 0.05:
        return "If a person wrote just one of these two texts, it is unclear which."
    which = "second" if p_text2_human > 0.5 else "first"
    return f"If a person wrote just one of these two texts, it is more likely the {which}."
