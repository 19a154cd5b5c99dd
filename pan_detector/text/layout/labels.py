"""Lines that name things and are no sentences: title pages, headings, captions, menus and footers."""

from collections import Counter
from itertools import compress

from ..patterns import lazy
from .lines import Paragraph, Reason, leave_out, runs

_HASHES = lazy(r"#{1,6} ")
_BOLD = lazy(r"(\*\*|__)[^*_]++\1:?")
_CAPTION = lazy(r"[*_]{0,2}(?:Figure|Fig\.|Table|Listing|Chart) [A-Z]?\d[\d.]{0,4}(?:[.:]| [-–—])[*_]{0,2} \S")
_IMAGE = lazy(r"\[?!\[[^\[\]]*+\]\([^()]*+\)(?:\]\([^()]*+\))?")
_FIELD = lazy(r"[*_:]{0,2}(\p{L}[\p{L}.'’/ -]{0,30})[*_]{0,2}:[*_]{0,2}(?:\s|$)")
_SECTION = lazy(r"(?:\d{1,2}(?:\.\d{1,2}){0,3}|[IVX]{1,5}|[A-Z])[.)]?\s+")
_NOT_A_WORD = lazy(r"[\d@©|]|://")
_SOURCE = lazy(r" [(\[]\D[^()]{0,200}\d[^()]{0,20}[)\]](?=\.)")
_GREETING = lazy(r"(?i)(?:dear|hi|hello|hey|thanks|thank you|sincerely|regards|best|yours|cheers)\b")
_FORMULA = lazy(
    r"(?i)©|\ball rights reserved|\bfulfill?ment of the\b|\b(?:submitted|presented) (?:to|for|in)\b.{0,150}\bdegree\b"
    r"|\bI (?:hereby )?(?:declare|certify|confirm|affirm)\b|\bmy own (?:original )?work\b"
)
_LONGEST_LABEL, _LONGEST_HEADING, _LONGEST_SECTION, _SHORTEST_BODY = 25, 12, 8, 15  # words
_MOST_WORDS_IN_SENTENCES = 70  # of a title page
_BEFORE_THE_BODY = (Reason.CONTENTS, Reason.PAGE_NUMBER, Reason.SYMBOLS, Reason.RUNNING_HEAD)


def _has_title_case(paragraph: Paragraph) -> bool:
    long = [word for word in paragraph.words if len(word) > 3] or paragraph.words
    return not paragraph.is_caseless and 3 * sum(word[0].isupper() for word in long) >= 2 * len(long)


def _is_greeting(paragraph: Paragraph) -> bool:
    return paragraph.size < 6 and bool(_GREETING.match(paragraph.text))


def _is_label(paragraph: Paragraph) -> bool:
    """Whether it is neither a sentence nor a part of one."""
    if paragraph.reason or paragraph.text.rstrip("*_").endswith(tuple(",;—–-‐")) or _is_greeting(paragraph):
        return False
    if paragraph.text[0] == "©" and paragraph.size <= _LONGEST_LABEL:
        return True
    if paragraph.item and not (_SECTION.match(paragraph.text) and paragraph.size <= _LONGEST_SECTION):
        return False
    if paragraph.text[-1] in ':"”':
        is_reply = paragraph.size == 1 and paragraph.text[-1] != ":"
        return paragraph.size <= 4 and _has_title_case(paragraph) and not paragraph.is_closed and not is_reply
    if paragraph.is_closed:  # "Why Do Bees Dance?" and "Supervisor: J. Smith, Ph.D."
        return 4 <= paragraph.size <= _LONGEST_HEADING and paragraph.text[-1] != "!" and _is_all_names(paragraph)
    if len(paragraph.lines) > 1 and all(_FIELD.match(line.text) for line in paragraph.lines):
        return not paragraph.has_sentences
    return not paragraph.has_sentence or (paragraph.size <= 2 * _LONGEST_LABEL and _is_all_names(paragraph))


def _is_all_names(paragraph: Paragraph) -> bool:
    cited = " ".join(_SOURCE.findall(paragraph.text))
    long = [word for word in paragraph.words if len(word) > 3 and word not in cited]
    return len(long) > 2 and all(word[0].isupper() for word in long) and not paragraph.text.isupper()


def _is_formal(paragraph: Paragraph) -> bool:
    """Whether a label looks like a name, a date or a field, as a line of verse does not."""
    return _has_title_case(paragraph) or bool(_NOT_A_WORD.search(paragraph.text) or _FIELD.match(paragraph.text))


def _is_formula(paragraph: Paragraph) -> bool:
    """Whether it is one of the set sentences of a title page."""
    return not paragraph.reason and paragraph.size <= _MOST_WORDS_IN_SENTENCES and bool(_FORMULA.search(paragraph.text))


def _is_body(paragraph: Paragraph) -> bool:
    return not paragraph.reason and paragraph.has_sentence and paragraph.size >= _SHORTEST_BODY


def _mark_title_page(paragraphs: list[Paragraph], labels: list[bool]) -> None:
    """The labels before the body, and a declaration or dedication that has enough of them on both sides."""
    end = names = formal = in_sentences = since_sentence = 0
    has_contents = False
    for i, paragraph in enumerate(paragraphs):
        is_formula = names >= 2 and not has_contents and _is_formula(paragraph)
        has_contents |= paragraph.reason == Reason.CONTENTS
        if labels[i] or is_formula:
            names += len(paragraph.lines)
            formal += (is_formula or _is_formal(paragraph)) * len(paragraph.lines)
        elif not paragraph.reason:
            in_sentences += paragraph.size
            since_sentence = 0
            is_greeting = paragraph.text[-1] == "," or _GREETING.match(paragraph.text)
            is_over = has_contents or in_sentences > _MOST_WORDS_IN_SENTENCES or paragraph.has_sentences
            if not names or is_over or paragraph.item or is_greeting:
                break
            continue
        since_sentence += labels[i] or is_formula or paragraph.reason in _BEFORE_THE_BODY
        is_enclosed = not in_sentences or (since_sentence >= 2 and names >= 4)
        if (is_enclosed or paragraph.reason == Reason.CONTENTS) and names and 3 * formal >= names:
            end = i + 1
    page = paragraphs[:end]
    if sum(len(paragraph.lines) for paragraph in page) > 1 and any(
        paragraph.has_sentence and not paragraph.reason for paragraph in paragraphs[end:]
    ):
        fields = sum(bool(_FIELD.match(paragraph.text)) for paragraph in page)
        leave_out(page, Reason.FRONT_MATTER if 2 * fields > len(page) else Reason.TITLE_PAGE)


def _reason(group: list[Paragraph], before: Paragraph | None, after: Paragraph | None) -> Reason | None:
    """Why labels that follow one another are left out, if they are."""
    first, last = group[0], group[-1]
    for neighbour, joint in (after, after), (before, first):
        if neighbour and joint and not joint.is_apart and neighbour.reason in (Reason.TABLE, Reason.CONTENTS):
            return neighbour.reason if len(group) <= 3 else None
    if before and not before.reason:
        # They end a letter, are listed after a colon, or go on with a verse.
        if before.text[-1] in ",:" or _is_greeting(before):
            return None
        if not first.is_apart and not (before.is_closed and (before.size >= _SHORTEST_BODY or _is_formal(first))):
            return None
    formal = sum(map(_is_formal, group))
    if len(group) > 2 or not after:
        is_list = 2 * sum(bool(paragraph.item) for paragraph in group) > len(group)
        return Reason.LABELS if 3 * formal >= 2 * len(group) and not is_list else None
    if last.item and after.item:
        return None
    if formal == len(group):
        return Reason.HEADING if after.reason or after.is_apart or after.item or _is_body(after) else None
    if all(paragraph.size <= _LONGEST_HEADING and not paragraph.text[0].islower() for paragraph in group):
        is_sentence = _is_body(after) and not after.text[0].islower()
        return Reason.HEADING if is_sentence or after.reason or (after.is_apart and after.is_closed) else None
    return None


def mark_labels(paragraphs: list[Paragraph]) -> None:
    for paragraph in paragraphs:
        text = paragraph.text
        if paragraph.reason:
            continue
        if _HASHES.match(text):
            leave_out(paragraph.lines[:1] if paragraph.lines[0].size <= _LONGEST_LABEL else [], Reason.HEADING)
        elif _BOLD.fullmatch(text) and paragraph.size <= _LONGEST_HEADING and text[-3] not in ".!":
            paragraph.reason = Reason.HEADING
        elif (_CAPTION.match(text) and paragraph.size <= 2 * _LONGEST_LABEL) or _IMAGE.fullmatch(text):
            paragraph.reason = Reason.CAPTION
    if not any(paragraph.has_sentence and not paragraph.reason for paragraph in paragraphs):
        return
    # What recurs is a refrain or a speaker's name.
    names = [field[1] if (field := _FIELD.match(p.text)) else p.text for p in paragraphs]
    counts = Counter(names)
    labels = [_is_label(paragraph) and counts[name] < 3 for paragraph, name in zip(paragraphs, names, strict=True)]
    for i, paragraph in compress(enumerate(paragraphs), labels):
        lines = paragraph.lines
        is_wrapped = sum(line.runs_on and not _FIELD.match(line.text) for line in lines) > 1
        is_cut = lines[-1].runs_on and any(p.text[0].islower() and p.has_sentence for p in paragraphs[i + 1 : i + 2])
        if is_cut or (is_wrapped and 2 * sum(word.islower() for word in paragraph.words) > paragraph.size):
            labels[i] = False
    _mark_title_page(paragraphs, labels)
    for start, end in runs(list(range(len(paragraphs))), lambda i: labels[i] and not paragraphs[i].reason):
        before, after = paragraphs[start - 1] if start else None, paragraphs[end] if end < len(paragraphs) else None
        if reason := _reason(paragraphs[start:end], before, after):
            leave_out(paragraphs[start:end], reason)
