"""Which language a text is in."""

import io
import lzma
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import regex

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_WORD = regex.compile(r"\p{L}+")
_NOT_LATIN = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")
# Common in English, and no common word of another language.
_ENGLISH = frozenset(
    _WORD.findall(
        "the and that with this which from they their have has were been would could should not you your it its she "
        "his what when there these those because about than our who how into"
    )
)
_PLAINLY_ENGLISH = 0.1  # the share of those words
_SURE = 0.9
_ODDS_AGAINST_ENGLISH, _FEWEST_WORDS_FOR_ODDS = 20, 7
_NOT_FOREIGN = ("zxx", "pcm")  # no language; and Nigerian Pidgin, which English with mistakes is taken for


@cache
def _identifier() -> "LanguageIdentifier":
    """Unpacked in memory: py3langid's own loader needs a 68 MB temporary file, which a read-only container lacks."""
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

    model = np.load(io.BytesIO(lzma.decompress((MODEL_DIR / MODEL_FILE).read_bytes())))
    tables = model["ptc"], model["pc"], model["classes"].tolist(), model["nextmove"].data, model["out_feat"].tolist()
    return LanguageIdentifier(*tables, norm_probs=True, tk_row=model["nextmove_row"].data)


def language(text: str) -> str | None:
    """An ISO 639 code: `en`, or the likeliest language of a text that is clearly not English. Otherwise None."""
    sample = text[:1000].lower()
    words = _WORD.findall(sample)
    is_latin = sample.isascii() or 3 * len(_NOT_LATIN.findall(sample)) <= sum(map(len, words))
    english = [word for word in words if word in _ENGLISH]
    if is_latin and len(set(english)) > 1 and len(english) >= _PLAINLY_ENGLISH * len(words):
        return "en"
    ranking = dict(_identifier().rank(sample))
    code = str(next(code for code in ranking if code not in _NOT_FOREIGN and (is_latin or code != "en")))
    is_foreign = len(words) >= _FEWEST_WORDS_FOR_ODDS and ranking[code] > _ODDS_AGAINST_ENGLISH * ranking["en"]
    is_clear = not is_latin or is_foreign or ranking[code] >= _SURE
    return code if is_clear else None
