"""The part of a text that is judged: its author's sentences, as they would read without their layout."""

from collections.abc import Iterable

import regex

from .capitals import ordinary_case
from .citations import citations, note_marks
from .hyphens import unbreak
from .layout import Cut, Part, Reason, merged, not_prose
from .mapped import Mapped
from .normalise import Normalised, one_line, undisguise
from .vocabulary import Vocabulary
from .words import count_words

_FEWEST_WORDS = 10
# Where too little is left, quotations come back first and symbols last.
_SPARED = [set(), {Reason.QUOTATION}, set(Reason) - {Reason.SYMBOLS}, set(Reason)]
_SOFT_HYPHEN = regex.compile(r"(?<=[^\W\dÃ])\xad(?= ?[\r\n])")  # after Ã it is mojibake
_SEPARATOR = regex.compile(r"[\u2028\u2029]")


def _without(parts: list[Part], original: str, mapped: Mapped, vocabulary: Vocabulary) -> Mapped:
    rest = mapped.edit((start, end, " ") for start, end, _ in parts)
    mapped = rest.edit(unbreak(rest.text, vocabulary, is_soft=lambda i: original[rest.starts[i]] == "\xad"))
    return one_line(mapped.edit(ordinary_case(mapped.text, vocabulary)))


def prose(text: str, vocabulary: Vocabulary) -> Normalised:
    """The text's prose, normalised. What is not prose stays too if fewer than ten words would be left without it."""
    left_out: list[Part] = []

    def cut(mapped: Mapped, found: Iterable[Cut]) -> Mapped:
        cuts = list(found)
        left_out.extend(Part(*mapped.origin(start, end), reason) for start, end, reason, _ in cuts if reason)
        return mapped.edit((start, end, new) for start, end, _, new in cuts)

    mapped = Mapped.of(_SOFT_HYPHEN.sub("-", text) if "\xad" in text else text)
    plain = undisguise(cut(mapped, note_marks(mapped.text)), vocabulary)
    mapped = plain.mapped
    if plain.disguises:  # these two are among the look-alikes of a space
        mapped = mapped.sub(_SEPARATOR, " ")
    found = not_prose(mapped.text, vocabulary)
    tried = None
    for spared in _SPARED:
        parts = [part for part in found if part.reason not in spared]
        if parts != tried:
            kept, tried = _without(parts, text, mapped, vocabulary), parts
            if not parts or count_words(kept.text) >= _FEWEST_WORDS:
                break
    left_out += [Part(*mapped.origin(start, end), reason) for start, end, reason in parts]
    kept = cut(kept, citations(kept.text, vocabulary))
    return Normalised(kept, plain.disguises, [(start, end, why.value) for start, end, why in merged(text, left_out)])
