"""The part of a text that is judged: its author's sentences, as they would read without their layout."""

from collections.abc import Iterable

from .capitals import ordinary_case
from .citations import citations, note_marks
from .hidden import hidden, margin_notes, told
from .hyphens import unbreak
from .latex import latex, latex_comments
from .layout import Cut, Part, Reason, around_body, around_sentences, merged, not_prose
from .mapped import Mapped
from .normalise import Normalised, one_line, undisguise
from .patterns import lazy
from .subtitles import cues
from .unjudged import Unjudged
from .vocabulary import Vocabulary
from .words import count_words

_FEWEST_WORDS = 10
_DEEPEST = 6  # frames around a text's sentences, as of a table in a quotation in a fence
# Where too little is left, quotations come back first and symbols last.
_SPARED = [set(), {Reason.QUOTATION}, set(Reason) - {Reason.SYMBOLS}, set(Reason)]
_SOFT_HYPHEN = lazy(r"(?<=[^\W\dÃ])\xad(?= ?[\r\n])")  # after Ã it is mojibake
_SEPARATOR = lazy(r"[\u2028\u2029]")
_BODY_APART = "Most of this text is quoted, indented or set as code, so that part was judged too."


def _without(parts: list[Part], original: str, mapped: Mapped, vocabulary: Vocabulary) -> Mapped:
    rest = mapped.edit((start, end, " ") for start, end, _ in parts)
    mapped = rest.edit(unbreak(rest.text, vocabulary, is_soft=lambda i: original[rest.starts[i]] == "\xad"))
    return one_line(mapped.edit(ordinary_case(mapped.text, vocabulary)))


def prose(text: str, vocabulary: Vocabulary) -> Normalised:
    """The text's prose, normalised. What else it shows stays too if fewer than ten words would be left without it."""
    left_out: list[Part] = []
    unjudged = Unjudged()
    notices = set()

    def leave_out(mapped: Mapped, start: int, end: int, reason: Reason) -> None:
        left_out.append(Part(*mapped.origin(start, end), reason))
        unjudged.add(mapped.text[start:end], reason)

    def cut(mapped: Mapped, found: Iterable[Cut]) -> Mapped:
        cuts = list(found)
        for start, end, reason, _ in cuts:
            if reason:
                leave_out(mapped, start, end, reason)
        return mapped.edit((start, end, new) for start, end, _, new in cuts)

    mapped = Mapped.of(_SOFT_HYPHEN.sub("-", text) if "\xad" in text else text)
    for find in told, cues, latex_comments, latex, hidden, margin_notes, note_marks:
        mapped = cut(mapped, find(mapped.text))
    plain = undisguise(mapped, vocabulary)
    mapped = plain.mapped
    if plain.disguises:  # these two are among the look-alikes of a space
        mapped = mapped.sub(_SEPARATOR, " ")
    found = not_prose(mapped.text, vocabulary)
    for _ in range(_DEEPEST):
        frame = [own for part in found if part.reason is Reason.TABLE for own in around_sentences(mapped.text, part)]
        if not frame:
            if not (frame := around_body(mapped.text, found)):
                break
            notices.add(_BODY_APART)
        mapped = cut(mapped, frame)
        found = not_prose(mapped.text, vocabulary)
    tried = None
    for spared in _SPARED:
        parts = [part for part in found if part.reason not in spared]
        if parts != tried:
            kept, tried = _without(parts, text, mapped, vocabulary), parts
            if not parts or count_words(kept.text) >= _FEWEST_WORDS:
                break
    for part in parts:
        leave_out(mapped, *part)
    kept = cut(kept, citations(kept.text, vocabulary))
    ranges, share = [(start, end, why.value) for start, end, why in merged(text, left_out)], unjudged.share(kept.text)
    return Normalised(kept, plain.disguises, ranges, share, [*notices, *unjudged.notices(share)])
