"""The running prose of a work, found by the same rules in both classes."""

from collections.abc import Iterator

import regex

from ..text.normalise import normalise
from ..text.words import count_words
from . import languages

_CODE = regex.compile(r"(?ms)^ *```.*?^ *```")
_LAYOUT = regex.compile(
    r"\W*(?:#|(?:chapter|part|book|volume) [\divxlc]+\b|(?:title|to|from|subject|date|re|cc|p\.s\.)\W*:)"
    r"|\s*\||\s*\*\*[^*]+\*\*\W*$|\W*\[.*\]\W*$|\W*\(.*\)\W*$",
    regex.IGNORECASE,
)
_REFERENCES = regex.compile(r"\W*(?:references|works cited|bibliography|sources)\W*$", regex.IGNORECASE)
_MARKER = regex.compile(r"[\s>]*(?:[-*+•]\s+|(?:\*\*)?\(?(?:\d{1,2}|[a-z]|[IVX]{2,4})[.)]\s+)+")
# A heading run into its paragraph, or a speaker's name.
_LABEL = regex.compile(
    r"\A[\s>]*(?:\*\*[^*]{1,100}(?:[:.]\*\*|\*\*\s*(?:\([^()]*\))?(?::| [-–—]))|[^*]{1,100}:\*\*"
    r"|\p{Lu}[\w.'’/-]*(?: (?:\p{Lu}[\w.'’/-]*|and|of|&)){0,4} ?:(?= +\W?\p{Lu}))\s*"
)
_FOOTNOTE = regex.compile(r" ?\[(?:#[\w-]*|[\d, –-]+|citation needed)\]_?(?:,(?= ?\[\d))?")
_CITATION = regex.compile(r",? ?\((?=[^()]*\p{Lu})[^()]{0,200}[ ,](?:1[89]|20)\d\d[a-z]?(?:[,:][^()]{1,12})? ?\)")
_STRAY_SPACE = regex.compile(
    r"(?<=[(\[]) +| +(?=[)\]])|(?<=\p{Sc}) (?=\d)|(?<=\p{Ll}{2}-) (?!(?:to|and|or)\b)(?=\p{Ll})"
)
_FOREIGN_STRAY = regex.compile(r"(?<=[(¿¡]) +| +(?=[)،؛؟।])|`")
_PREAMBLE = regex.compile(
    r"\W*(?:okay|sure|certainly|of course|absolutely|alright|here(?:'s| is| are)|below (?:is|are)"
    r"|I can (?:create|write|provide|help)|I must (?:emphasi[sz]e|clarify)"
    r"|this is an? (?:\w+ )?(?:fictional|satirical))\b",
    regex.IGNORECASE,
)
_CHAT = regex.compile(
    r"\bas an ai\b|\bword count\b|\b\d[\d,]{2,}[ -]words?\b|\bwrite freely\b|\bth(?:e|is) prompt\b"
    r"|^\W*(?:note|disclaimer|important note)\b ?:",
    regex.IGNORECASE,
)
_AFTERWORD = regex.compile(
    r"\blet me know\b|\bwould you like\b|\bif you(?:'d| would)? (?:like|want|need)\b|\bI hope this\b|\bfeel free to\b"
    r"|\bthis (?:\w+ ){0,2}(?:satir\w+|fictional|speech|piece|memo|draft|response|script|monologue|poem|version)\b",
    regex.IGNORECASE,
)
# Unlike words.SENTENCE_BREAK, which fixes the paired texts' ids, this one knows abbreviations.
_BREAK = regex.compile(
    r"""(?<=[.!?]["')]{0,2})"""
    r"""(?<!\b(?:\p{Lu}|Mrs?|Ms|Dr|St|Prof|Sen|Gov|Gen|Figs?|vs?|al|e\.g|i\.e)\.) (?=["'(]{0,2}\p{Lu})"""
)
_ENDED = regex.compile(r"""(?:[.!?]["')]{0,2}|- ?["'])$""")
_STUB = regex.compile(r"https?:|www\.|[\\{}|<>\ufffd]|\$[^$ ]*\$|\(\W*\)|\[[^\]]*\]|\p{Extended_Pictographic}")
_SHORTEST_ITEM = 15  # words


def without_citations(text: str) -> str:
    """For scholarly sources, where "(Smith 2004)" is so common that it would stand for the class."""
    return _CITATION.sub("", text)


def _sentences(line: str) -> list[str]:
    """The whole sentences of a paragraph or list item."""
    marker = _MARKER.match(line)
    text = _LABEL.sub("", line[marker.end() :] if marker else line)
    is_item = len(text) < len(line)
    text = normalise(_STRAY_SPACE.sub("", _FOOTNOTE.sub("", text))).text
    if text == text.upper() or _CHAT.search(line) or (is_item and text[:1].islower()):
        return []
    sentences = _BREAK.split(text)
    if not _ENDED.search(sentences[-1]):
        sentences.pop()
    sentences = [sentence for sentence in sentences if not _STUB.search(sentence)]
    return [] if is_item and sum(map(count_words, sentences)) < _SHORTEST_ITEM else sentences


def _foreign_sentences(line: str, language: str) -> list[str]:
    """The same in another language. It is apart because English texts must keep their ids."""
    body = languages.without_label(line)
    text = normalise(_FOREIGN_STRAY.sub("", _FOOTNOTE.sub("", body))).text
    is_item = len(body) < len(line.lstrip())
    if languages.wording(language).chat.search(text) or (is_item and text[:1].islower()):
        return []
    whole = languages.whole_sentences(text, language)
    sentences = [
        sentence for sentence in whole if not (_STUB.search(sentence) or languages.is_stray(sentence, language))
    ]
    return [] if is_item and sum(map(count_words, sentences)) < _SHORTEST_ITEM else sentences


def sentences(text: str, language: str = "en") -> Iterator[str]:
    """Normalised, and without the words that a chat model puts around its answer. A repeated paragraph comes once."""
    lines = list(dict.fromkeys(line for line in _CODE.sub("", text).splitlines() if any(map(str.isalpha, line))))
    own = languages.wording(language)
    preamble, afterword = (_PREAMBLE, _AFTERWORD) if language == "en" else (own.preamble, own.afterword)
    end = max(2 if language == "en" else 1, len(lines) - 2)
    for number, line in enumerate(lines):
        if _REFERENCES.match(line) and 2 * number > len(lines):
            return
        is_preamble = number == 0 and preamble.match(line.replace("’", "'"))
        is_afterword = number >= end and afterword.search(line.replace("’", "'"))
        if is_afterword or _LAYOUT.match(line):
            continue
        if not is_preamble:
            yield from _sentences(line) if language == "en" else _foreign_sentences(line, language)
        elif language != "en" and len(lines) == 1:  # the answer follows in the same paragraph
            yield from _foreign_sentences(line, language)[1:]
