"""Removing what gives a text's class away without saying anything about its writing."""

import regex

from ..text.normalise import head, normalise
from ..text.words import SENTENCE_BREAK, letters_and_digits

_LONGEST = 3500  # visible characters, about 700 words
_PREAMBLE = regex.compile(
    r"\A\W*(?:(?:sure|certainly|of course|okay|absolutely)\b[^\n]{0,12}?)?"
    r"\b(?:here(?:['’]s| is| are)|below is)\b[^\n:]{0,250}:\s*"
    r"|\A\W*(?:sure|certainly|of course)[!,.][^\n]{0,150}\n"
    r"|\A\W*(?:(?:rewritten|revised|enhanced|paraphrased|refined|polished) \w+"
    r"|abstract|review|introduction)[*]*[:\n*][*\s]*",
    regex.IGNORECASE,
)
_TITLE = regex.compile(r"\A\W*title:[^\n]{0,200}\n|\A\s*[^\n]{1,120}(?<![.!?,;:\"”' ]) *\n\s*\n", regex.IGNORECASE)
_AFTERWORD = regex.compile(
    r"\n\W*(?:note:|i hope (?:this|that)|let me know|i (?:made|changed|rewrote|tried to|have (?:made|rewritten))\b"
    r"|(?:here are the |key )?changes(?: i)?(?: made)?:|this (?:revised|rewritten) ).*",
    regex.IGNORECASE | regex.DOTALL,
)
_REFUSAL = regex.compile(
    r"\bas an ai\b|\bai (?:language model|assistant)\b|\A\W*(?:I apologi[sz]e|I'm sorry|I am sorry|Sorry|Unfortunately)"
    r"[^.]{0,40}\bI (?:can ?not|can't|do not|don't|am (?:not|un)|'m (?:not|un)|will not|won't)"
    r"|\A\W*I (?:will not|cannot|can't|do not feel comfortable) "
    r"(?:provid|writ|generat|creat|assist|help|fulfil|continu)",
    regex.IGNORECASE,
)
_PROMPT_TAG = regex.compile(r"\[ ?[A-Z]{2} ?\] ?")
_DATELINE = regex.compile(r"\A[^-]{0,40}\b(?:Jakarta|JAKARTA|Indonesia|\.(?i:com|co|id))\b[^-]{0,20} - ")
_LONGEST_OPENING = 45  # words; publishers prompt with 30 tokens or a question


def plain(text: str, is_machine: bool, language: str = "en") -> str:
    """The normalised body of a text; empty for a refusal. Headings go from both classes alike."""
    text = head(text, _LONGEST)
    if is_machine:
        text = _AFTERWORD.sub("", _PREAMBLE.sub("", text, count=1))
    for _ in range(2):  # a title, then a first heading
        text = _TITLE.sub("", text.lstrip(), count=1)
    text = _PROMPT_TAG.sub("", normalise(text).text).removeprefix("Title: ")
    if language == "id":  # every machine text has the same dateline
        text = _DATELINE.sub("", text)
    if text.count('"') == 2 and text[0] == text[-1] == '"':
        text = text[1:-1]
    return "" if is_machine and _REFUSAL.search(text) else text


def shared_opening(human: str, machine: str) -> tuple[int, int]:
    """How many words of each text the common opening takes, whatever their punctuation."""
    words = human.split()[:_LONGEST_OPENING], machine.split()[:_LONGEST_OPENING]
    ours, theirs = ([(i, key) for i, word in enumerate(side, 1) if (key := letters_and_digits(word))] for side in words)
    shared = 0, 0
    for (i, one), (j, other) in zip(ours, theirs, strict=False):
        if one != other:
            break
        shared = i, j
    return shared


def drop_opening(text: str, words: int) -> str:
    """The text after `words` words, from the next start of a sentence if enough is left."""
    if not words:
        return text
    cut = len(" ".join(text.split()[:words]))
    if not text[:cut].endswith(":"):
        start = SENTENCE_BREAK.search(text, cut)
        if start and len(text[start.end() :].split()) >= 25:
            cut = start.end()
    return text[cut:].strip().removeprefix("Answer: ")


def copied_share(human: str, machine: str) -> float:
    """The share of the machine text's four-word runs that the human text has too."""

    def runs(text: str) -> set[tuple[str, ...]]:
        words = text.lower().split()
        return set(zip(words, words[1:], words[2:], words[3:], strict=False))

    own = runs(machine)
    return len(own & runs(human)) / len(own) if own else 1.0
