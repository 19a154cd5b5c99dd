"""Citations inside sentences, which are nobody's prose."""

import math
from collections.abc import Iterator
from enum import Enum, auto

from .layout import Cut, Reason
from .patterns import lazy
from .vocabulary import Vocabulary
from .words import HAN_OR_KANA, has_any

_NUMBERS = r"[1-9]\d{0,2}+(?: ?[,;-] ?[1-9]\d{0,2}+)*+"
_YEAR = r"(?:(?:\[?\d{4}[/\]] ?)?(?:1[5-9]|20)\d\d(?:[a-z](?:, ?[a-z]\b)*+)?\b|n\. ?d\.?|no date|in press|forthcoming)"
_PLACE = r"(?:\d{1,4}+(?:[.:]\d{1,3}+){0,2}+|[ivxl]{1,6}+\b)(?: ?- ?(?:\d{1,4}+|[ivxl]{1,6}+))?+(?: ?ff?\.?)?+"
_PLACES = rf"{_PLACE}(?:, ?{_PLACE})*+"
_PAGES = rf"(?:pp?|pgs?|paras?|pars?)\.? ?{_PLACES}"
_LOCATOR = rf"(?:{_PAGES}|(?:(?i:ch|chap|chapter|sec|section|vol|table|figure|fig|slide|lines?|pages?)\.? )?{_PLACES})"
_NAME = r"""(?:(?:[dl]'|al-|el-|de)?\p{Lu}[\p{L}\p{M}'.-]*+|\[\p{Lu}[\p{L}&]{1,11}\]|"[\p{Lu}\d][^"]{1,80}")"""
_LINK = r"(?:&|and|und|of|for|on|the|van|von|de[lnr]?|d[aiou]|dos|l[ae]|te[nr]|bin|al)"
_OTHERS = r"(?:et\.? al\b\.?|and (?:others|colleagues))"
_AUTHORS = rf"(?:{_LINK} ){{0,2}}{_NAME}(?:,? (?:{_LINK} ){{0,2}}{_NAME}){{0,11}}+(?:,? {_OTHERS})?"
_LEAD = (
    r"(?:(?i:but|see|also|e\.g\.?|i\.e\.|cf\.?|compare|for (?:example|instance|an? (?:review|overview)|reviews)"
    r"|(?:as )?(?:cited|quoted|qtd\.|reviewed|discussed) (?:in|by)|adapted from|according to|source:),? ){0,4}+"
)
_DATES = rf"{_YEAR}(?:, ?{_YEAR})*+(?:[,:]? ?{_LOCATOR}){{0,2}}"
_DATED = rf"{_LEAD}{_AUTHORS}(?:,? (?:{_DATES}|\({_DATES}\))|,? personal communication(?:, [\w ,]{{4,20}})?)"
_AUTHOR_YEAR = lazy(rf"(?>{_DATED})(?:,? (?:and )?(?>{_DATED}))*+(?:, (?:for an? \w+|emphasis [a-z ]{{4,12}}))?")
_AUTHOR_PAGE = lazy(rf"{_LEAD}(?P<authors>{_AUTHORS})(?:(?P<pages>,? {_PAGES})|,? (?P<number>{_PLACES}))?")
_NO_AUTHOR = lazy(rf"{_LEAD}(?:{_PAGES}|(?i:ibid|op\. ?cit)\.?(?:[,:]? {_LOCATOR})?)")
_TITLE_YEAR = lazy(rf"\p{{Lu}}[^,]{{3,80}}+, {_DATES}")
_DATE = lazy(_DATES)
_BRACKETED = lazy(
    rf"{_NUMBERS}(?:[,:] ?{_LOCATOR})?|(?:citation needed|note \d{{1,2}}|\p{{Lu}}\p{{L}}{{1,4}}\+?\d\d[a-z]?)"
    r"|(?:see )?-?@\w[^\[\]]*+"
)
_NUMBERED = lazy(_NUMBERS)
# Before a number, these are no author.
_LABEL = lazy(
    r"(?i)\b(?:fig(?:ure)?|table|chapter|section|appendix|page|eq(?:uation)?|exhibit|article|act|part|step|grade|no|vol"
    r"|version|level|type|phase|stage|class|age|ages|aged|year|line|verse|psalm|apollo|windows|euro|since|in|until|from"
    r"|born|died|circa|est|spring|summer|autumn|fall|winter|january|february|march|april|june|july|august|september"
    r"|october|november|december|jan|feb|mar|apr|aug|sept?|oct|nov|dec|may|ad|usd|eur|gbp|fy)s?\.? [\d(]"
)
_BRACKETS = lazy(r"\((?:[^()]{1,500}+(?:\([^()]{4,30}\))?+){1,8}+\)|\[[^\[\]()]{1,200}+\]")
_AFTER_NAME = lazy(
    rf"(?r)(?:(?P<work>\b(?:[Tt]he|[Aa]n?|his|her|film|movie|novel|book|album|song|play|game|series)|'s) )?"
    rf"(?:\b(?!The )\p{{Lu}}[\p{{L}}\p{{M}}'-]* (?:(?:&|and|of|for) )?){{0,6}}"
    rf"(?:\p{{Lu}}[\p{{L}}\p{{M}}'-]+|(?P<others>{_OTHERS}(?:'s?)?)) ?"
)
_REPORTS = lazy(
    r",? (?:(?:also|has|have|had|\w+ly) ){0,2}(?:argu|claim|not[ei]|stat|report|suggest|show|f[io]u?nd|estimat|defin"
    r"|observ|conclud|describ|explain|wr[io]te|recommend|propos|warn|emphasi|highlight|point|indicat|identif|say|said)"
)
_DEFINES = lazy(r" (?:is|was) (?:an?|the|one)\b")
_BEFORE_A_LIST = lazy(r"(?r)(?:\b(?:interval|range|list|array|vector|shape|returns)|[=∈]) ?")
_BETWEEN = lazy(r" ?(?:[,;-]|,? ?and)? ?")
_ENDS_SENTENCE = lazy(r"""(?r)[.!?]["']?""")
# A note's number that has lost its height, as in "growth.12 The".
_FLAT_MARK = lazy(r'(?<=\p{Ll}{4}\."?)[1-9]\d?+(?:[,-][1-9]\d?+)*+(?= \p{Lu}|\Z)')
_DIGIT_AFTER_STOP = lazy(r'\.(?<=\p{Ll}\.)"?\d')

_RAISED = "[⁰¹²³⁴-⁹]{1,3}+"
_MARK = lazy(
    rf"(?<=\S)(?:⁽?{_RAISED}(?:[,˒⁻–-] ?{_RAISED})*+⁾?(?![\p{{L}}⁺⁻⁄/])|【[\d:]{{1,9}}†[^【】]{{0,80}}】"
    r"|<sup\b[^<>]{0,200}>(?:<[^<>]{1,200}>|[\d\[\](), –-]){1,24}?</sup>)"
    r"|(?<=\S)\s?(?:\[\^[\w-]{1,30}\](?!:)|\[\[?\d{1,3}\]?\]\((?:http|#)[^()\s]{0,500}\))"
)
_MARK_SIGNS = [*"⁰¹²³⁴⁵⁶⁷⁸⁹†", "<sup", "[^", "]("]
_TAKES_A_MARK = lazy(r"""(?r)(?:\p{L}{2}|\b(?:19|20)\d\d|[%"”’])[)*_]{0,3}|[.,;:!?]\)?""")
_TAKES_A_POWER = lazy(r"(?r)(?i)\b(?:[kcmdn]m|ft|in|mi|yd|ms|mc|sec|chi|sin|cos|tan|met(?:er|re)s?|miles?)")
_POWER = lazy(r"[²³]|<sup>[23]</sup>")


class _Form(Enum):
    SURE = auto()
    DOUBTFUL = auto()  # as "(Brown 12)" or "(3)"; it takes a second citation in the text
    NAME = auto()  # as "(Okafor)"; it takes another citation of that name


def note_marks(text: str) -> Iterator[Cut]:
    """Raised or linked numbers, in a text that has not been normalised yet. Powers stay."""
    if not has_any(text, _MARK_SIGNS):
        return
    done = -1
    for found in _MARK.finditer(text):
        start, end = found.span()
        before = text[max(start - 12, 0) : start]
        is_power = not _TAKES_A_MARK.match(before) or (_POWER.fullmatch(found[0]) and _TAKES_A_POWER.match(before))
        if found[0].lstrip()[0] in "[【" or not is_power or start == done:
            yield Cut(done if text[done:start] == "," else start, end, Reason.CITATION)
            done = end


def _form(entry: str, is_last: bool, vocabulary: Vocabulary) -> _Form | None:
    """Of one entry between brackets. `is_last` says that they end a clause."""
    if _NO_AUTHOR.fullmatch(entry):
        return _Form.SURE
    if (label := _LABEL.search(entry)) and "," not in entry[: label.start()] and ":" not in entry[: label.start()]:
        return None
    if _AUTHOR_YEAR.fullmatch(entry):
        return _Form.SURE
    if not (found := _AUTHOR_PAGE.fullmatch(entry)):
        return _Form.DOUBTFUL if is_last and _TITLE_YEAR.fullmatch(entry) else None
    authors = found["authors"]
    if found["pages"] or " et al" in authors:
        return _Form.SURE
    if not is_last or authors.isupper():
        return None
    if not found["number"]:
        return _Form.NAME
    name = authors.rpartition(" ")[2]
    is_common = vocabulary.cased.get(name.lower(), math.inf) < vocabulary.cased.get(name, math.inf)
    return _Form.DOUBTFUL if (is_common and "," not in authors) or f", {found['number']}" in entry else _Form.SURE


def _is_narrative(inside: str, before: str, after: str) -> bool:
    """Whether a date follows its author, as in "Okafor (2011) argues", and not a title or an event."""
    is_page = _NUMBERED.fullmatch(inside) and _REPORTS.match(after) and len(inside) > 2  # not an age
    if not (is_page or _DATE.fullmatch(inside.replace(";", ","))) or not (name := _AFTER_NAME.match(before)):
        return False
    if name["others"] or not inside.isdigit() or before.endswith(("'s ", "' ")) or _REPORTS.match(after):
        return True
    is_source = before[: name.start()].lower().endswith("according to ")
    return is_source or not (name["work"] or _DEFINES.match(after))


def _candidate(text: str, start: int, end: int, vocabulary: Vocabulary) -> tuple[int, int, _Form] | None:
    """The citation that a pair of brackets holds or ends with."""
    inside, before, after = text[start + 1 : end - 1].strip(), text[max(start - 90, 0) : start], text[end : end + 40]
    is_quoted = before.endswith('" ')
    is_last = is_quoted or after[:1] in ".,;:!?" or bool(_ENDS_SENTENCE.match(before.rstrip()))
    if text[start] == "[" and _BRACKETED.fullmatch(inside):
        is_index = before[-1:].isalnum() and not (before[-3:].isalpha() and before[-3:].islower())
        is_index = is_index and not HAN_OR_KANA.match(before[-1])
        form = _Form.DOUBTFUL if before[-1:].isalpha() else _Form.SURE
        is_list = "," in inside and _NUMBERED.fullmatch(inside) and _BEFORE_A_LIST.match(before)
        return None if is_index or is_list or not before else (start, end, form)
    if _is_narrative(inside, before, after):
        return start, end, _Form.SURE
    if _NUMBERED.fullmatch(inside) or _DATE.fullmatch(inside):
        if is_quoted and after[:1] in ".,;":
            return start, end, _Form.SURE
        is_cited = after[:1] == "." and before.rstrip()[-1:].islower() and not _LABEL.search(before[-12:] + "(")
        return (start, end, _Form.DOUBTFUL) if is_cited else None
    entries = [entry.strip() for entry in inside.split(";")]
    forms = [_form(entry, is_last, vocabulary) for entry in entries]
    if _Form.SURE in forms and all(form or _DATE.fullmatch(entry) for form, entry in zip(forms, entries, strict=True)):
        return start, end, _Form.SURE
    if forms[0] and all(forms):
        return start, end, forms[0]
    first = max(i for i, form in enumerate(forms) if form is not _Form.SURE) + 1
    if first < len(forms):  # a remark, and then its sources
        return start + 1 + len(";".join(text[start + 1 : end].split(";")[:first])), end - 1, _Form.SURE
    return None


def _ranges(text: str, vocabulary: Vocabulary) -> list[tuple[int, int]]:
    brackets = _BRACKETS.finditer(text, overlapped=True) if "(" in text or "[" in text else ()
    found = [own for pair in brackets if (own := _candidate(text, *pair.span(), vocabulary))]
    if _DIGIT_AFTER_STOP.search(text):
        found += [(*mark.span(), _Form.DOUBTFUL) for mark in _FLAT_MARK.finditer(text)]
    cited = [(start, end) for start, end, form in found if form is not _Form.NAME]
    if len(cited) < 2 and all(form is not _Form.SURE for *_, form in found):
        return []
    names = {word.strip(",") for start, end in cited for word in text[start + 1 : end].split()}
    named = [(start, end) for start, end, form in found if form is _Form.NAME and text[start + 1 : end - 1] in names]
    return sorted(cited + named)


def citations(text: str, vocabulary: Vocabulary) -> Iterator[Cut]:
    """In a normalised text. Each goes with its space, so that the sentence reads as if it had never been there."""
    chains: list[tuple[int, int]] = []
    for start, end in _ranges(text, vocabulary):
        if chains and (start < chains[-1][1] or _BETWEEN.fullmatch(text, chains[-1][1], start)):
            start, end = chains[-1][0], max(end, chains.pop()[1])
        chains.append((start, end))
    for start, end in chains:
        start -= text[start - 1 : start] == " " and not text[end : end + 1].isalnum()
        is_closed = not start or _ENDS_SENTENCE.match(text[max(start - 2, 0) : start])
        end += bool(is_closed) and text[end : end + 1] == "."
        end += not start and text[end : end + 1] == " "
        is_glued = text[start - 1 : start].strip() and text[end : end + 1].isalnum()
        yield Cut(start, end, Reason.CITATION, " " if is_glued and not HAN_OR_KANA.match(text, end) else "")
