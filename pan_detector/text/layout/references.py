"""Reference lists."""

from ..patterns import lazy
from .lines import Paragraph, Reason, leave_out, runs

_NAME = r"(?:(?:van|von|de|der|den|di|le|la) ){0,2}\p{Lu}[\p{L}'’-]{1,30}"
_SURNAME = rf"{_NAME}(?: \p{{Lu}}\p{{L}}++)?"
_NUMBER = lazy(r"\[\^?\w{1,12}\]:? ?|\d{1,3}[.)]? |[-*•] ")
_AUTHOR = lazy(
    # Smith, J.
    rf"""{_SURNAME}, \p{{Lu}}(?:\.(?:[,;:-]| ?\p{{Lu}}\.| ?[&("“‘]| and | et al| \d{{4}})|\p{{Lu}}? ?[(,])"""
    # Smith, Jane.
    rf"|{_SURNAME}, \p{{Lu}}\p{{L}}*+(?: \p{{Lu}}\p{{L}}*+)?(?:\.(?!\S)|, and \p{{Lu}}|,? et al| \(\d{{4}})"
    rf"|{_SURNAME} \p{{Lu}}{{1,3}}(?:[,.] (?:{_NAME}|et al)| \(\d{{4}})"  # Smith JA,
    rf"|(?:\p{{Lu}}\.[ -]?){{1,3}}{_NAME}(?:[,.:]| and | et al)"  # J. Smith,
    rf"|{_NAME}(?:,? (?:and )?{_NAME}\.?){{1,20}}\. \d{{4}}[a-z]?\. "  # Jane Smith and Li Wei. 2020.
    r"|\p{Lu}[\p{L}&.,'’ -]{2,80}\((?:\d{4}[a-z]?|n\.d\.)(?:, [\w ]{3,14})?\)[.:]"  # An Agency (2020).
)
_YEAR = lazy(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|\bn\.d\.")
_LOCATOR = lazy(
    r"https?://|www\.|\b(?i:doi|isbn|arxiv|ibid)\b|\b(?:pp?|[Vv]ol|[Nn]o)\. ?\d|\d ?\(\d{1,3}\)"
    r"|[,:] ?\d++[-–]\d++\.?(?!\S)"
    r"|\p{L}: \p{Lu}[\p{L}& ]{2,40}(?:[,;] \d{4})?\)?\.$|\b(?:Press|Journal|Proceedings|Publish\w++)\b|[,;] \d{4}\)?\.$"
)
_DATED = lazy(r"\(\d{4}[a-z]?(?:, [\w ]{3,14})?\)[.,:]|\. \d{4}[a-z]?\. |\.,? \(\d{4}[a-z]?\)")
_TITLE = lazy(
    r"(?i)\W*+[\d. ]*+(?:(?:list of |selected )?(?:references?|sources)(?: list| cited)?|bibliogra\w++|works cited"
    r"|literature cited|further reading|(?:foot|end)?notes|citations|literatur\w*+|referencias|références)\W*+"
)
_PRONOUN = lazy(r"\b(?:I|[Ww]e|[Hh]e|[Ss]he|[Tt]hey|was|were|is|are|has|have|had|that|which)\b(?!\.)")
_LONGEST_ENTRY, _LONGEST_SCRAP = 70, 16  # words


def _evidence(paragraph: Paragraph) -> int:
    """How many of an entry's signs a paragraph has, less those of running prose."""
    text = paragraph.text
    if paragraph.reason or (paragraph.size > _LONGEST_ENTRY and len(paragraph.lines) == 1):
        return 0
    years, locators = len(_YEAR.findall(text)), len(_LOCATOR.findall(text))
    number = _NUMBER.match(text)
    author = _AUTHOR.match(text, number.end() if number else 0)
    if not (years or locators or author) or paragraph.size > _LONGEST_ENTRY * max(years, 1):
        return 0
    signs = 2 * bool(author) + bool(years) + bool(locators) + bool(_DATED.search(text))
    signs += bool(number and number[0][0] == "[") + 2 * (paragraph.size <= _LONGEST_SCRAP and "://" in text.split()[-1])
    signs -= 2 * (len(_PRONOUN.findall(text)) > max(2 if author or number else 1, paragraph.size / 15))
    return max(signs if author or number or paragraph.size <= _LONGEST_SCRAP else min(signs, 1), 0)


def _may_be_entry(paragraph: Paragraph) -> bool:
    return paragraph.size <= _LONGEST_SCRAP or bool(_NUMBER.match(paragraph.text) or _AUTHOR.match(paragraph.text))


def mark_references(paragraphs: list[Paragraph]) -> None:
    """Two entries in a row; or fewer and less regular ones, under a title that announces them."""
    titles = [paragraph.size < 6 and bool(_TITLE.fullmatch(paragraph.text[:60])) for paragraph in paragraphs]
    if not any(titles) and not any(_may_be_entry(paragraph) and _evidence(paragraph) for paragraph in paragraphs):
        return
    evidence = [_evidence(paragraph) for paragraph in paragraphs]
    # An entry may be broken over lines, and so be several short paragraphs.
    scraps = [p.size <= _LONGEST_SCRAP and not p.reason and (not p.is_apart or not p.has_sentence) for p in paragraphs]
    for start, end in runs(list(range(len(paragraphs))), lambda i: bool(evidence[i] or scraps[i] or titles[i])):
        entries = [i for i in range(start, end) if evidence[i] >= 3]
        title = next((i for i in range(start, end) if titles[i]), None)
        if title is not None and (below := [i for i in range(title, end) if evidence[i]]):
            leave_out(paragraphs[title : below[-1] + 1], Reason.REFERENCES)
        is_list = len(entries) >= 2 or any(evidence[i] >= 4 + (len(paragraphs[i].lines) < 4) for i in entries)
        if is_list and 4 * len(entries) > entries[-1] - entries[0]:
            first, last = entries[0], entries[-1] + 1
            while first > start and (evidence[first - 1] > 1 or not paragraphs[first - 1].has_sentence):
                first -= 1
            while last < end and (evidence[last] > 1 or not paragraphs[last].is_apart):
                last += 1
            leave_out(paragraphs[first:last], Reason.REFERENCES)
