"""The ordinary form of a text that is written in capitals."""

from collections import Counter

from .mapped import Edit
from .patterns import lazy
from .vocabulary import Vocabulary, ranks
from .words import has_run

_STRETCH = lazy(r"(?<!\P{Ll})\P{Ll}{30,}")
_WORD = lazy(r"(?<![\p{L}\d])(?:(?:\p{Lu}\.){2,6}|[\p{L}\d]+)")
_CAPITAL, _CASELESS = lazy(r"\p{Lu}"), lazy(r"\p{Lo}")
_SENTENCE_START = lazy(r"""[.!?]["'”’)*_]*\s|\n\s*[\n*•#-]|[,:] ["“‘]""")
_FEWEST_WORDS_OF_A_PARAGRAPH, _FEWEST_WORDS_IN_A_LINE = 8, 40
_TITLES = frozenset(["mr", "mrs", "ms", "dr", "prof", "st", "sen", "gov", "rep", "gen"])
_ABBREVIATIONS = _TITLES | {"vs", "al", "fig", "inc", "corp", "co", "ltd", "jr", "e.g.", "i.e.", "a.m.", "p.m."}
# These open so many sentences that tokenizers know them best with a capital.
_OPENERS = frozenset(
    ["however", "furthermore", "moreover", "meanwhile", "nevertheless", "nonetheless", "thus", "hence"]
)
_ENDING = lazy(
    r"(?:ing|ed|ly|tion|sion|ness|ment|ity|ities|ive|ous|ful|less|[ai]ble|[iy][sz]e|ism|ist|ic|al|ate|[ae]nce|ar?y|ent)s?\Z"
)
_VOWEL = lazy(r"[aeiouy\P{ASCII}]")
_SYLLABLE = lazy(r"[^aeiou][aeiou].")
_NAME_RATIO = 2  # how much better a word's rank must be with a capital than without
_FUNCTION_WORDS = 700  # they have the ranks up to about here


def _usual_form(word: str, count: int, vocabulary: Vocabulary) -> str:
    """How a word that comes `count` times is written inside a sentence."""
    lower, name = word.lower(), word.capitalize()
    if lower in _OPENERS or lower in ("a", "e.g.", "i.e.", "a.m.", "p.m."):
        return lower
    if not word.isalpha():
        return lower if word[0].isdigit() else word
    if len(word) == 1:
        return word if word.isascii() else lower
    if lower in _TITLES:
        return name
    if lower in vocabulary:
        weights = {lower: 1, name: 10 if lower.endswith("ly") else _NAME_RATIO, word: _NAME_RATIO}
        known = {form: vocabulary.cased[form] * weight for form, weight in weights.items() if form in vocabulary.cased}
        return min(known, key=known.__getitem__, default=lower)
    if not _VOWEL.search(lower) or (len(word) <= 3 and not _SYLLABLE.fullmatch(lower)):
        return word
    stem, named = _stem(lower, vocabulary), _stem(name, vocabulary)
    if len(stem) >= max(4, len(lower) - 2) and lower[-1] in "sdre":
        return _usual_form(stem.upper(), count, vocabulary) + lower[len(stem) :]
    if _ENDING.search(lower[-7:]) or len(word) > 11:
        return lower
    signs = 2 * (count > 1) + (len(ranks(word, vocabulary)) > 2) + 2 * (lower[-1] in "aiouz") + len(named) - len(stem)
    return name if signs >= 1 else lower


def _stem(form: str, vocabulary: Vocabulary) -> str:
    """The longest start of it that the vocabulary has in that case."""
    known = vocabulary.cased or vocabulary
    return next((form[:size] for size in range(min(len(form), 30), 0, -1) if form[:size] in known), "")


def _joins_names(word: str, vocabulary: Vocabulary) -> bool:
    """Whether a common word is also common in names: New, South, President, River."""
    name, lower = vocabulary.cased.get(word.capitalize()), vocabulary.cased.get(word.lower())
    return name is not None and lower is not None and name < 2.2 * lower and lower > _FUNCTION_WORDS


def _stretches(text: str) -> list[tuple[int, int]]:
    """Where the text is in capitals: whole lines of some length, or many words inside a line."""
    if text.isupper():
        return [(0, len(text))]
    found = []
    for stretch in _STRETCH.finditer(text) if has_run(text, "[^a-z]", 30) else ():
        start, end = stretch.span()
        inside = stretch[0]
        lines = (start + inside.find("\n") + 1 if start else 0, start + inside.rfind("\n") if end < len(text) else end)
        for (first, last), fewest in ((start, end - 1), _FEWEST_WORDS_IN_A_LINE), (lines, _FEWEST_WORDS_OF_A_PARAGRAPH):
            words = sum(word.isalpha() and word.isupper() for word in _WORD.findall(text, first, max(first, last)))
            if words >= fewest and (fewest == _FEWEST_WORDS_IN_A_LINE or "\n" in inside):
                found.append((first, end if last == end - 1 else last))
                break
    return found


def ordinary_case(text: str, vocabulary: Vocabulary) -> list[Edit]:
    """Edits that leave capitals only to the starts of sentences, to names and to acronyms. They keep the length."""
    edits: list[Edit] = []
    for start, end in _stretches(text):
        if 2 * len(_CASELESS.findall(text, start, end)) > len(_CAPITAL.findall(text, start, end)):
            continue  # acronyms in a script without capitals
        words = [word for word in _WORD.finditer(text, start, min(end + 1, len(text))) if word[0].isupper()]
        counts = Counter(word[0] for word in words)
        forms = {word: _usual_form(word, count, vocabulary) for word, count in counts.items()}
        # Where the vocabulary knows little of the language, an unknown word is no sign of a name.
        if sum(count for word, count in counts.items() if word.lower() in vocabulary) < 0.75 * len(words):
            forms = {word: word.lower() for word in forms}
        previous, done = "", start
        names = {word for word, form in forms.items() if form.istitle() and len(form) > 1}
        named_starts = {word.start() for word in words if word[0] in names}
        for word in words:
            gap, new = text[done : word.start()], forms[word[0]]
            is_before_name = word.end() + 1 in named_starts and text[word.end()].isspace()
            if (is_before_name or (gap == " " and previous.upper() in names)) and _joins_names(word[0], vocabulary):
                new = new.capitalize() if new.islower() else new
            is_abbreviated = previous in _ABBREVIATIONS or (len(previous) == 1 and text[done - 2 : done - 1] == " ")
            if previous and gap in ("'", "’") and len(new) <= 2:
                new = new.lower()
            elif not previous or previous in _TITLES or (_SENTENCE_START.search(gap[-20:]) and not is_abbreviated):
                new = word[0][0] + new[1:]
            if new != word[0] and len(new) == len(word[0]):
                edits.append((*word.span(), new))
            previous, done = word[0].lower(), word.end()
    return edits
