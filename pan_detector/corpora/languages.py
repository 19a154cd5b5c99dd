"""Labels and sentences in languages other than English. wording.yml has what chat models say in each."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import regex
import yaml

from ..text.words import HAN_OR_KANA

UNSPACED = ("zh", "ja")

_MARKER = regex.compile(
    r"[\s>]*(?:[-*+]\s+|[•・●■▪①-⑳]\s*|(?:\*\*)?[(（]?(?:\d{1,2}|[a-zа-я]|[IVX]{2,4}|[一二三四五六七八九十])"
    r"(?:[.)]\s+|[.)．）、](?=[\p{Lo}*])))+"
)
_LABEL = regex.compile(
    r"[\s>]*(?:\*\*[^*]{1,100}(?:[:：.。]\*\*|\*\*\s*(?:[(（][^()（）]*[)）]\s*)?(?:[:：]|[-–—] ))|[^*]{1,100}[:：]\*\*"
    r"|【[^【】]{1,30}】|\p{Lo}{1,8}[:：](?![“\"「])|\p{Lu}[\w'’/-]*(?: [\w'’/-]+){0,2} ?:(?= +\p{Lu}))\s*"
)
_ITEM_LABEL = regex.compile(r"[^:：.。!?！？，、]{1,70}[:：](?!\d|//)[\s*]*")

_ABBREVIATION = (
    r"\b(?:[\p{Lu}\p{Ll}]|\d{1,2}|[IVX]+|[DS]ra?|MM|Mme|Prof|S[tr]|Nr|[Aa]rts?"
    r"|bzw|ca|vgl|ggf|sog|ex|ej|bijv|vb|гг|им)\."
)
_BREAK = regex.compile(
    rf"""(?<=[.!?؟।](?: ?["')]){{0,2}})(?<!{_ABBREVIATION}) (?=["'(¿¡ -]{{0,3}}[\p{{Lu}}\p{{Lo}}])"""
)
_UNSPACED_BREAK = regex.compile(r"""(?<=[。!?！？]["'」』)）]{0,2})(?![。!?！？'」』)）]|$|(?<=」)と)""")
_ENDED = regex.compile(r"""[.!?؟।。！？](?: ?["'」』)）]){0,2}$""")

_MARKUP = regex.compile(r"[=#_^@→■●★✓]|\*(?!in)")  # German has the star in "Leser*innen"
_ENGLISH = regex.compile(r"(?:\b(?:[Tt]he|and|[Yy]our?|[Tt]his|that|with|which|are|from)\b.*?){2}")
_SMALL_LETTER = regex.compile(r"[\p{Ll}\p{Lo}]")


class Wording(NamedTuple):
    preamble: regex.Pattern[str]
    chat: regex.Pattern[str]
    afterword: regex.Pattern[str]


@cache
def _table() -> dict[str, dict[str, str]]:
    return yaml.safe_load(Path(__file__).with_name("wording.yml").read_bytes())  # type: ignore[no-any-return]


@cache
def wording(language: str) -> Wording:
    """A language without machine texts needs no entry."""
    own = _table().get(language, dict.fromkeys(Wording._fields, "(?!)"))
    patterns = rf"\W*(?:{own['preamble']})", own["chat"], own["afterword"]
    return Wording(*(regex.compile(pattern, regex.IGNORECASE) for pattern in patterns))


def without_label(line: str) -> str:
    """Without a list's marker, and without a heading that is run into the text."""
    marker = _MARKER.match(line)
    text = line[marker.end() :] if marker else line
    label = _LABEL.match(text) or (marker and _ITEM_LABEL.match(text))
    return text[label.end() :] if label else text


def _is_open(text: str) -> bool:
    return text.count('"') % 2 == 1 or sum(map(text.count, "(（「")) > sum(map(text.count, ")）」"))


def whole_sentences(text: str, language: str) -> Iterator[str]:
    """No quotation is split, since a normalised mark does not show whether it opens or closes."""
    start = 0
    for gap in (_UNSPACED_BREAK if language in UNSPACED else _BREAK).finditer(text):
        if not _is_open(sentence := text[start : gap.start()]):
            yield sentence.strip()
            start = gap.end()
    if _ENDED.search(text, start):
        yield text[start:].strip()


def is_stray(sentence: str, language: str) -> bool:
    """Whether it has markup or a formula, is all in capitals, or slips into English or Chinese."""
    slips = _ENGLISH.search(sentence) or (language not in UNSPACED and HAN_OR_KANA.search(sentence))
    return bool(slips or _MARKUP.search(sentence) or not _SMALL_LETTER.search(sentence))
