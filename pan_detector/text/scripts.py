"""Folding look-alike characters to the script of the text around them."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from .mapped import Edit
from .patterns import lazy
from .twins import script, to_alphabet, to_ascii

# Chunks stop at 64 characters, so that the work stays linear in one endless word.
_CHUNK = lazy(r"\S{1,64}")
_PART = lazy(r"[^\s'’/‐‑–—-]{1,64}")
_LETTERS = lazy(r"[\p{L}\p{M}\p{N}]+")
_GREEK_WORD = lazy(r"\p{Greek}(?:\p{L}?\p{Greek}){2}")
_OTHER_WORD = lazy(r"(?V1)[\p{L}\p{M}--\p{Latin}--\p{Cyrillic}--\p{Greek}]{2,}")
_NEIGHBOURHOOD = 4
# Look-alikes that honest Latin-script text has too: Turkish, phonetics, and the Greek of formulas.
_HONEST = frozenset("ıſɑɡɪɣɯʋʏƒαγινρσυϱϒℓℎℝℕℤℚℂºªʻʼʽʾˈʹː")


@lru_cache(maxsize=1 << 14)
def _own_script(chunk: str) -> str | None:
    """The script that a chunk proves by letters without a twin; None if it could pass for either."""
    twins = to_ascii()
    if any(c not in twins and script(c) == "other" for word in _OTHER_WORD.findall(chunk) for c in word):
        return "other"  # Japanese and Arabic join their words to Latin names
    proof = Counter(script(c) for c in chunk if c.isalpha() and not c.isascii() and c not in twins)
    del proof["latin"], proof["common"]
    plain = [c for c in chunk if c.isascii() and c.isalpha()]
    if proof:
        name, count = proof.most_common(1)[0]
        against = len(plain) if name == "other" else sum(c not in to_alphabet(name) for c in plain)
        if count >= against:
            return name
    return "latin" if any(c not in to_alphabet("cyrillic") for c in plain) else None


def _scripts(chunks: list[str]) -> list[str]:
    """Each chunk's script. An open case goes by its neighbours, then by the whole text."""
    own = [_own_script(chunk) for chunk in chunks]
    if "greek" in own and 10 * sum(bool(_GREEK_WORD.search(chunk)) for chunk in chunks) < len(chunks):
        # Outside a Greek text, a Greek letter or two are symbols in a Latin word: Δv, NF-κB.
        own = [
            "latin" if name == "greek" and not _GREEK_WORD.search(chunk) else name
            for chunk, name in zip(chunks, own, strict=True)
        ]
    overall = Counter(filter(None, own)).most_common(1)
    decided = []
    for i, (chunk, name) in enumerate(zip(chunks, own, strict=True)):
        if name is None:
            near = Counter(filter(None, own[max(i - _NEIGHBOURHOOD, 0) : i + _NEIGHBOURHOOD + 1]))
            written = {script(c) for c in chunk if c.isalpha()}
            if len(written) == 1 and near[min(written)]:
                name = min(written)
            else:
                name = (near.most_common(1) or overall or [("latin", 0)])[0][0]
        decided.append(name)
    return decided


def _is_mixed(chunk: str, name: str) -> bool:
    """Whether a word in the chunk holds a look-alike that no honest writer would put there."""
    if name == "latin":
        odd = [c for c in chunk if c.isalpha() and c in to_ascii() and c not in _HONEST]
        # Ligatures are typography, and a word wholly in another script may be a quotation.
        odd = [c for c in odd if not "ﬀ" <= c <= "ﬆ"]
        return bool(odd) and any(c.isascii() and c.isalpha() for c in chunk)
    if name == "other":
        return False
    return any(
        any(script(c) == name for c in word) and any(c.isalpha() and c in to_alphabet(name) for c in word)
        for word in _LETTERS.findall(chunk)
    )


def _to_latin(chunk: str) -> Iterator[tuple[int, str]]:
    capitals = not any(c.isascii() and c.islower() for c in chunk)
    for i, char in enumerate(chunk):
        plain = to_ascii().get(char)
        if plain == "l" and char.isupper() and (capitals or i == 0):
            plain = "I"
        if plain:
            yield i, plain


def _to_alphabet(chunk: str, name: str) -> Iterator[tuple[int, str]]:
    for word in _LETTERS.finditer(chunk):
        native = any(script(c) == name for c in word[0])
        for i, char in enumerate(word[0], word.start()):
            # A digit is a letter in disguise only between letters: "1990г" is honest.
            inside = native and chunk[i - 1 : i].isalpha() and chunk[i + 1 : i + 2].isalpha()
            if char in to_alphabet(name) and (native or len(word[0]) <= 3) and (char.isalpha() or inside):
                yield i, to_alphabet(name)[char]
    for i, char in enumerate(chunk):
        if not char.isalnum() and char in to_ascii() and not to_ascii()[char].isalnum():
            yield i, to_ascii()[char]


def fold(text: str, disguised: bool = False) -> tuple[list[Edit], bool]:
    """Edits that undo look-alikes, and whether the text as a whole is disguised.

    A stray mixed word is always mended. Characters that may be honest (α, ×, ı) are folded only in a disguised text.
    """
    unusual = (c for c in set(text) if not c.isascii())
    if not any(disguised or (c.isalpha() and (script(c) != "latin" or c in to_ascii())) for c in unusual):
        return [], disguised
    chunks = list(_CHUNK.finditer(text))
    names = _scripts([chunk[0] for chunk in chunks])
    if names.count("cyrillic") + names.count("greek") > names.count("latin"):  # a name may take an ending: PDF-ом
        chunks = list(_PART.finditer(text))
        names = _scripts([chunk[0] for chunk in chunks])
    mixed = [not chunk[0].isascii() and _is_mixed(chunk[0], name) for chunk, name in zip(chunks, names, strict=True)]
    disguised = disguised or sum(mixed) >= max(2, 0.02 * len(chunks))
    edits: list[Edit] = []
    for chunk, name, is_mixed in zip(chunks, names, mixed, strict=True):
        if name != "other" and (is_mixed or disguised):
            changes = _to_latin(chunk[0]) if name == "latin" else _to_alphabet(chunk[0], name)
            edits += ((chunk.start() + i, chunk.start() + i + 1, new) for i, new in sorted(dict(changes).items()))
    return edits, disguised
