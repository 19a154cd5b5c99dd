"""One plain line of text from any text, so that neither layout nor disguise reaches a model."""

import html
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from .language import is_plainly_english
from .mapped import Edit, Mapped
from .patterns import lazy
from .scripts import fold
from .swaps import unswap
from .words import HAN_AND_KANA, HAN_OR_KANA, has_any, is_plain

MUCH_UNJUDGED = 0.25  # from this share on, the rest of a text cannot clear it

_HIDDEN = r"\p{Cf}\p{Cs}\p{Default_Ignorable_Code_Point}\p{Noncharacter_Code_Point}\ufffd"
# The soft hyphen and the C1 controls can be parts of mojibake, so they go only after it is mended.
_INVISIBLE = lazy(rf"(?V1)[[{_HIDDEN}]--\xad]+")
_CONTROL = lazy(r"(?V1)[[\p{Cc}\xad]--[\s\x1c-\x1f]]+")
_VISIBLE = lazy(rf"[^\s\p{{Cc}}{_HIDDEN}]")
_NON_ASCII_WORD = lazy(r"[!-~]{0,20}[^\x00-\x7f]{2,40}[!-~]{0,20}")
_MOJIBAKE_LEAD = lazy(r"[ÂÃÄÅÐÑÎÏâãðï][^\x00-\x7f]")
_ENTITY = lazy(r"&(?:amp|lt|gt|quot|apos|nbsp|[mn]dash|[lr][sd]quo|#\d{2,5}|#x[0-9a-fA-F]{2,4});")
_TAG = lazy(r"(?i)</?(?:br|p|div|li|ul|ol|h[1-6]) ?/?>|\\n(?![a-z])")
_CLUSTER = lazy(r"\P{M}?\p{M}{1,30}|\p{Hangul}{2,30}|[^\x00-\x7f]")
_STYLED = lazy(r"[\U0001d400-\U0001d7ff\uff01-\uff5e]")
_IN_GUILLEMETS = lazy(r"(?<=«)\s++(?=[^«»]{1,2000}\s»(?!\w))|(?<!\s)\s++(?=»(?!\w))")
_WIDE = rf"[{HAN_AND_KANA}ー、-〜・]"
_BESIDE_WIDE = lazy(rf" (?:(?<={_WIDE}[\p{{P}} ]{{1,6}})|(?=[\p{{P}} ]{{0,5}}{_WIDE}))")

# A pattern, its replacement, and signs of which a plain text must have one to match it.
_LAYOUT = [
    (lazy("(?m)" + pattern), new, signs)
    for pattern, new, signs in [
        (r"[\r\v\f\x1c-\x1f\x85\u2028\u2029]", "\n", ["\r"]),
        (r"[^\S\n]{2,}|[^\S\n ]|\u2800+", " ", ["  ", "\t"]),
        # Markdown: fences and rules, line markers, links, emphasis.
        (r"^ ?(?:```\w*|[-=_*]{3,}) ?$", "", ["`", "--", "=", "_", "*"]),
        (r"^ ?(?:(?:#{1,6}|[-*+•◦▪·]|>+) ){1,8}", "", ["#", "- ", "*", "+", ">"]),
        (r"!?\[(?=[^\[\]\n]{1,200}\]\((?:http|/|#)[^()\s]{0,500}\))|\]\((?:http|/|#)[^()\s]{0,500}\)", "", ["]("]),
        (r"\*{2,}|_{2,}|~~|(?<![\w*])[*_](?=[^\s*_])|(?<=[^\s*_])[*_](?![\w*])|(?<=\s)#{2,6}(?= )", "", "*_~#"),
        (r"(?<=\d)[º°o]/[₀0O]", "%", ["o/"]),  # UTS #39's prototype of the sign
        (r"[‘’‚‛′`´ʼ]", "'", "‘’`"),
        (r"[“”„‟″«»]|''", '"', ["“", "”", "''"]),
        (r"[‐‑‒–−]", "-", "–"),
        (r"[—―]+|-{2,}", " - ", ["—", "--"]),
        (r"\n\s*", " ", "\n"),
        (r"  +", " ", ["  "]),
        (r" (?=[,.;:!?]+(?: |\Z))", "", [" " + mark for mark in ",.;:!?"]),
    ]
]


@dataclass(frozen=True)
class Normalised:
    """`disguises` are ranges of the original that hid or imitated a character.

    `left_out` has the ranges of the original that are not in `text`, in order, each with its reason.
    `unjudged_share` is the share of the document's sentences, by words, that are quoted, fenced, indented or pictures.
    `notices` tell the user of that, and of hidden text.
    """

    mapped: Mapped
    disguises: list[tuple[int, int]]
    left_out: list[tuple[int, int, str]] = field(default_factory=list)
    unjudged_share: float = 0.0
    notices: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.mapped.text


def _nfkc(text: str) -> str:
    return "'" if text == "´" else unicodedata.normalize("NFKC", text)


def _hidden_in_words(text: str) -> list[tuple[int, int]]:
    """Invisible runs next to a Latin, Greek or Cyrillic letter. In emoji and other scripts they do honest work."""

    def is_letter(char: str) -> bool:
        return char.isalpha() and char < "\u0530"

    runs = (m.span() for m in _INVISIBLE.finditer(text) if m.start() and m[0] != "\ufffd")
    return [(start, end) for start, end in runs if is_letter(text[start - 1]) or is_letter(text[end : end + 1])]


def undisguise(mapped: Mapped, vocabulary: Mapping[str, int] | None = None) -> Normalised:
    """Plain characters, still in their lines. Without a vocabulary, ASCII swaps stay."""
    disguises: list[tuple[int, int]] = []

    def undo(edits: list[Edit]) -> Mapped:
        disguises.extend(mapped.origin(start, end) for start, end, _ in edits)
        return mapped.edit(edits)

    plain = is_plain(mapped.text)
    if not plain:
        disguises += [mapped.origin(*run) for run in _hidden_in_words(mapped.text)]
        mapped = mapped.sub(_INVISIBLE, "")
        if _MOJIBAKE_LEAD.search(mapped.text):
            import ftfy

            mapped = mapped.sub(_NON_ASCII_WORD, ftfy.fix_encoding)
    if has_any(mapped.text, "&<\\"):
        mapped = mapped.sub(_ENTITY, html.unescape).sub(_TAG, "\n")
        plain = is_plain(mapped.text)
    disguised = False
    if not plain:
        mapped = mapped.sub(_CONTROL, "").sub(_INVISIBLE, "")
        # A text set wholly in bold or wide letters means what NFKC says, not what it resembles.
        if 2 * len(_STYLED.findall(mapped.text)) > len(mapped.text):
            mapped = mapped.sub(_STYLED, _nfkc)
        # Folding comes first, since NFKC turns some look-alikes into other letters; and again for those it uncovers.
        edits, disguised = fold(mapped.text)
        mapped = undo(edits)
        if not unicodedata.is_normalized("NFKC", mapped.text):
            mapped = mapped.sub(_CLUSTER, _nfkc)
        mapped = undo(fold(mapped.text, disguised)[0])
    if vocabulary is not None:
        mapped = undo(unswap(mapped.text, vocabulary, disguised))
    return Normalised(mapped, sorted(set(disguises)))


def one_line(mapped: Mapped) -> Mapped:
    """Without Markdown, and with one kind of space, quotation mark and dash. Chinese and Japanese get no spaces."""
    plain = is_plain(mapped.text)
    if "«" in mapped.text and not is_plainly_english(mapped.text):
        mapped = mapped.sub(_IN_GUILLEMETS, "")
    for pattern, new, signs in _LAYOUT:
        if not plain or has_any(mapped.text, signs):
            mapped = mapped.sub(pattern, new)
    if not plain and len(HAN_OR_KANA.findall(mapped.text)) > mapped.text.count(" "):
        mapped = mapped.sub(_BESIDE_WIDE, "")
    return mapped.strip()


def normalise(text: str, vocabulary: Mapping[str, int] | None = None) -> Normalised:
    """The whole text, undisguised and in one line."""
    plain = undisguise(Mapped.of(text), vocabulary)
    return Normalised(one_line(plain.mapped), plain.disguises)


def head(text: str, visible: int) -> str:
    """The text as far as its first `visible` visible characters, so that padding cannot push it out of reach."""
    if len(text) > visible:
        for count, char in enumerate(_VISIBLE.finditer(text), 1):
            if count == visible:
                return text[: char.end()]
    return text
