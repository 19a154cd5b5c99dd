"""A finding in plain sentences, for a reader who knows no statistics. The finding itself is the model's."""

from dataclasses import dataclass

from ..results import Explanation, Provenance
from ..text.normalise import MUCH_UNJUDGED

# The strongest first.
KINDS = {
    "machine": "Reads as machine-written",
    "passages": "Has machine passages",
    "unjudged": "Judged only in part",
    "unsure": "Unsure",
    "short": "Too short to judge",
    "language": "Not judged in this language",
    "human": "Reads as human-written",
}
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_UNFAMILIAR = "Formal or polished writing of a kind that the detector has not seen is flagged more often."
_LOOK_CLOSER = (
    "This finding is a reason to look closer, and is never proof. Read the text yourself, compare it with the "
    "author's other writing, and ask about drafts and sources. Do not act against a person on this finding alone."
)
_NOT_AGAINST = (
    "Do not hold this result against the author. If the question matters, check a longer piece of their "
    "writing, or ask about drafts and sources."
)
_ADVICE = {
    "machine": _LOOK_CLOSER,
    "passages": _LOOK_CLOSER,
    "unjudged": (
        "This result neither clears the author nor counts against them. Read the parts that were not judged. If they "
        "are meant as the author's own words, check them by themselves, as plain text."
    ),
    "unsure": _NOT_AGAINST,
    "short": _NOT_AGAINST,
    "language": "This result neither clears the author nor counts against them.",
    "human": (
        "Nothing here calls for action. It is not proof of a human author, though: machine text that was edited or "
        "reworded often passes as human."
    ),
}


@dataclass(frozen=True)
class Wording:
    """`kind` is a key of KINDS, and `figures` are by their names."""

    kind: str
    headline: str
    figures: dict[str, str]
    reliability: str
    advice: str


def kind_of(verdict: str, status: str, machine_share: float, unjudged_share: float) -> str:
    """The verdict, and for `unsure` its reason."""
    if verdict != "unsure":
        return verdict
    if status not in ("ok", "too_short"):
        return "language"
    if machine_share:
        return "passages"
    if unjudged_share >= MUCH_UNJUDGED:
        return "unjudged"
    return "short" if status == "too_short" else "unsure"


def probability(p: float) -> str:
    """Never 0 or 1, which would read as proof."""
    return f"{min(max(p, 0.001), 0.999):.3f}"


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def _passages(e: Explanation, verdict: str) -> str:
    count = sum(passage.verdict == verdict for passage in e.passages)
    return f"{_NUMBERS[count] if count < len(_NUMBERS) else count} passage{'s' * (count != 1)}" if count else ""


def _headline(e: Explanation, kind: str) -> str:
    text = "the judged text" if e.unjudged_share >= MUCH_UNJUDGED else "this text"
    share, marked, doubted = percent(e.machine_share), _passages(e, "machine"), _passages(e, "unsure")
    extent = " throughout" if e.machine_share == 1 else f", with {share} of it marked" * bool(marked)
    return {
        "machine": f"{text.capitalize()} reads as machine-written{extent}.",
        "passages": f"{share} of {text} reads as machine-written: {marked}.",
        "unjudged": f"{percent(e.unjudged_share)} of this text was not judged, so it is unclear who wrote it.",
        "unsure": "It is unclear whether a person or a machine wrote this text.",
        "short": "This text is too short to judge.",
        "language": "This text was not judged, because of its language.",
        "human": f"This text reads as human-written{f', with {doubted} in doubt' * bool(doubted)}.",
    }[kind]


def _rate(rate: float) -> str:
    out_of = 100 if rate >= 0.0095 else 1000
    return f"{f'about {count}' if (count := round(rate * out_of)) else 'fewer than 1'} in {out_of:,}"


def _how_often(rate: float | None, what: str) -> str:
    if rate is None:
        return f"For this model and a text like this one, it has not been measured how many human-written {what}."
    if not rate:
        return f"In tests, none of the human-written {what}, but it can happen."
    return f"In tests, {_rate(rate)} human-written {what}."


def _reliability(e: Explanation, kind: str) -> str:
    """One error rate: that of the marks where they are the finding, and otherwise that of the verdict."""
    if kind == "passages":
        return f"{_how_often(e.passage_fpr, 'documents had a passage wrongly marked')} {_UNFAMILIAR}"
    rate = _how_often(e.verdict_fpr, "texts were wrongly called machine-written")
    if e.worst_genre and e.worst_fpr:
        rate += f" In the genre that fared worst ({e.worst_genre}), it was {_rate(e.worst_fpr)}."
    if kind == "machine":
        return f"{rate} {_UNFAMILIAR}"
    return f"The detector is set to avoid false alarms, so it misses some machine writing. {rate}"


def wording(e: Explanation) -> Wording:
    kind, is_scored = kind_of(e.verdict, e.status, e.machine_share, e.unjudged_share), e.status == "ok"
    figures = {
        **({"Marked as machine-written": percent(e.machine_share)} if e.passages else {}),
        "Verdict on the whole": e.verdict,
        "Probability of a machine": probability(e.p_machine),
    }
    reliability = _reliability(e, kind) * is_scored
    return Wording(kind, _headline(e, kind), figures if is_scored else {}, reliability, _ADVICE[kind])


def record(p: Provenance) -> dict[str, str]:
    """What an appeal needs, by name."""
    settings = (f"{key} {('no', 'yes')[own] if isinstance(own, bool) else own}" for key, own in p.settings.items())
    return {
        "Date": p.date,
        "Release": f"pan-detector {p.release}",
        "Model's checksum": p.model,
        "Settings": ", ".join(settings).replace("_", " "),
        f"SHA-256 of the {'file' if p.file_sha256 else 'text'}": p.file_sha256 or p.text_sha256,
    }


def pair_finding(p_text2_human: float) -> str:
    if abs(p_text2_human - 0.5) < 0.05:
        return "If a person wrote just one of these two texts, it is unclear which."
    which = "second" if p_text2_human > 0.5 else "first"
    return f"If a person wrote just one of these two texts, it is more likely the {which}."
