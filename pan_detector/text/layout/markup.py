"""Parts that have their own delimiters, and padding."""

from ..patterns import lazy
from ..words import has_any, has_run
from .lines import Part, Reason

_ELEMENTS = {
    **dict.fromkeys(["script", "style", "head", "svg"], Reason.MARKUP),
    **dict.fromkeys(["nav", "header", "footer"], Reason.FOOTER),
    "pre": Reason.CODE,
    "table": Reason.TABLE,
    "blockquote": Reason.QUOTATION,
}
_TAGS = (
    "html|body|main|article|section|div|span|p|a|b|i|u|em|strong|img|font|meta|link|li|ul|ol|hr|br|h[1-6]|sup|sub"
    "|table|thead|tbody|t[dhr]|ins|mark|details|summary"
)
_OPENING = lazy(
    r"(?<=(?:\A|[\r\n])[ \t]{0,12})(?P<fence>```|~~~)(?=[`~]{0,9}+[^`~\r\n]{0,80}[\r\n])"
    rf"|<(?P<element>{'|'.join(_ELEMENTS)})(?: [^<>]{{0,300}})?>"
    rf"|</?(?:{_TAGS})(?: [\w-]{{1,30}}=[^<>]{{1,300}})?/?>|<!(?i:doctype)[^<>]{{0,200}}>"
)
_FRONT_MATTER = lazy(
    r"""\s*+(---|\+\+\+)[ \t]*+(?:\r\n?|\n)\s*+["']?[\w-]{1,40}["']? ?[:=]"""
    r"(?s:.{0,5000}?)[\r\n](?:\1|\.\.\.)(?=[ \t]*+[\r\n])"
)
_LONG_LINE = lazy(r"(?m)^(?![\w-]{1,40} ?[:=])\S[^\r\n]{150}")
# Many symbols; a long way without a letter; an endless word.
_PADDING = lazy(r"(?<!\P{L})\P{L}{16,}|(?<![!-~])[!-~]{300,}")
_SYMBOLS = lazy(r"(?:[^\p{L}\p{N}\p{M}\s][ \t]{0,3}+){16,}+")
_TAIL = lazy(r"""\S{0,4}(?=\s)|[.!?,;:]["'”’)]?(?![.!?,;:])|""")
_LONGEST_WITHOUT_LETTERS = 100


def marked_up(text: str) -> list[Part]:
    """Front matter, fenced code, and what HTML sets apart. An opening that is never closed hides nothing."""
    front = _FRONT_MATTER.match(text)
    parts = (
        [Part(front.start(1), front.end(), Reason.FRONT_MATTER)] if front and not _LONG_LINE.search(front[0]) else []
    )
    done = parts[0].end if parts else 0
    if not has_any(text, "`~<"):
        return parts
    unclosed = set()
    while found := _OPENING.search(text, done):
        if name := found["element"]:
            closing, reason = f"</{name}>", _ELEMENTS[name]
        elif found["fence"]:
            closing, reason = found["fence"], Reason.CODE
        else:
            closing, reason = "", Reason.MARKUP
        done = found.end()
        while found["fence"] and text[done] == closing[0]:
            done += 1
            closing += closing[0]
        end = -1 if closing in unclosed else text.find(closing, done)
        if end < 0:
            unclosed.add(closing)
        else:
            done = end + len(closing)
            parts.append(Part(found.start(), done, reason))
    return parts


def padding(text: str) -> list[Part]:
    """Runs of symbols or digits inside a line. The punctuation of the sentence before them stays."""
    if not has_run(text, "[^A-Za-z]", 16) and not has_run(text, "[!-~]", 300):
        return []
    parts = []
    for found in _PADDING.finditer(text):
        start, end = found.span()
        if start and text[start - 1].isalpha() and (tail := _TAIL.match(text, start, end)):
            start = tail.end()
        if len("".join(text[start:end].split())) >= _LONGEST_WITHOUT_LETTERS:
            end -= text[end - 1] in "\"'“‘(" and end < len(text)
            spans = [(start, end)]
        else:
            spans = [run.span() for run in _SYMBOLS.finditer(text, start, end)]
        for first, last in spans:
            run = text[first:last]
            parts.append(Part(last - len(run.lstrip()), first + len(run.rstrip()), Reason.SYMBOLS))
    return parts
