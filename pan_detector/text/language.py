"""Which language a text is in."""

import lzma
import struct
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from .patterns import lazy
from .words import bare_words, is_plain

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_WORD = lazy(r"\p{L}+")
_NOT_LATIN = lazy(r"(?V1)[\p{L}--\p{Latin}]")
# Common in English, and no common word of another language.
_ENGLISH = frozenset(
    bare_words(
        "the and that with this which from they their have has were been would could should not you your it its she "
        "his what when there these those because about than our who how into are can while more often where such "
        "through some however without if both during other after only within between many each them being most using "
        "before might any very but out up just must does upon"
    )
)
# Common in other languages too, so each counts only beside one of the above.
_SHARED = frozenset(bare_words("to of in for is on by as or an be at was we my will had all"))
_PLAINLY_ENGLISH = 0.1  # the share of those words
_SAMPLE = 1000  # characters
_SURE = 0.9
_ODDS_AGAINST_ENGLISH, _FEWEST_WORDS_FOR_ODDS = 20, 7
_NEVER = ("zxx", "pcm")  # no language; and Nigerian Pidgin, which English with mistakes is taken for
_VARIETIES = {"wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar"}
# Languages that a bigger neighbour's texts are taken for. They are named only when that is sure.
_NEIGHBOURS = frozenset(["an", "ext", "gl", "oc", "wa", "gcf", "gcr", "lij", "vec", "lb", "af", "fy", "crh", "ms"])
_ZIP_HEADER = struct.Struct("<4s22xHH")  # a member's signature, and the sizes of its name and its extra field


@cache
def _identifier() -> "LanguageIdentifier":
    """Unpacked in memory: py3langid's own loader needs a 68 MB temporary file, which a read-only container lacks."""
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

    model = {}
    with lzma.open(MODEL_DIR / MODEL_FILE) as archive:  # an .npz file, read in one pass so that it is held only once
        while (header := _ZIP_HEADER.unpack(archive.read(_ZIP_HEADER.size)))[0] == b"PK\3\4":
            name = archive.read(header[1] + header[2])[: header[1]].decode().removesuffix(".npy")
            model[name] = np.lib.format.read_array(archive)
    tables = model["ptc"], model["pc"], model["classes"].tolist(), model["nextmove"].data, model["out_feat"].tolist()
    return LanguageIdentifier(*tables, norm_probs=True, tk_row=model["nextmove_row"].data)


def _is_latin(sample: str) -> bool:
    return is_plain(sample) or 3 * len(_NOT_LATIN.findall(sample)) <= sum(map(len, _WORD.findall(sample)))


def is_plainly_english(text: str) -> bool:
    """By the common words of its start, which needs no tables."""
    words = bare_words(text[:_SAMPLE])
    english, shared = [*filter(_ENGLISH.__contains__, words)], sum(map(_SHARED.__contains__, words))
    count = len(english) + min(shared, len(english))
    return len(set(english)) > 1 and count >= _PLAINLY_ENGLISH * len(words) and _is_latin(text[:_SAMPLE])


def language(text: str) -> str | None:
    """An ISO 639 code: `en`, or the likeliest language of a text that is clearly not English. Otherwise None."""
    if is_plainly_english(text):
        return "en"
    sample = text[:_SAMPLE].lower()
    is_latin = _is_latin(sample)
    ranking = dict(_identifier().rank(sample))
    codes = (code for code, p in ranking.items() if code not in _NEVER and (code not in _NEIGHBOURS or p >= _SURE))
    code = str(next(code for code in codes if is_latin or code != "en"))
    has_words = len(_WORD.findall(sample)) >= _FEWEST_WORDS_FOR_ODDS
    is_foreign = has_words and ranking[code] > _ODDS_AGAINST_ENGLISH * ranking["en"]
    is_clear = not is_latin or is_foreign or ranking[code] >= _SURE
    return _VARIETIES.get(code, code) if is_clear else None
