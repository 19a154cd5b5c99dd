"""Subtitles and timed transcripts, as the running text that is spoken."""

from collections.abc import Iterator

import regex

from .layout import Cut, Reason
from .patterns import lazy

_TIME = r"\d{1,2}(?::\d\d){1,2}(?:[.,]\d{1,3})?"
_CUE = lazy(
    # Its name or number, times and settings in SubRip, WebVTT or Whisper; or a line of times, as YouTube has.
    rf"(?:(?<=\n[ \r]?\n)[^\r\n:]{{1,80}}+\r?\n|(?<![^\r\n\ufeff])\d{{1,6}}+ ?(?:\r\n?|\n)|(?<!\S)\d{{1,6}}+ )?"
    rf"\[?{_TIME} ?--> ?{_TIME}\]?(?: ++(?:align|line|position|region|size|vertical|[XY][12]):\S++)*+"
    rf"|(?<![^\r\n]){_TIME}(?:,{_TIME})?(?= ?[\r\n])"
)
_FROM_ZERO = lazy(r"(?<![^\r\n])00?:\d\d\S*+ ?[\r\n]")
_HEADER = lazy(r"\W{0,3}WEBVTT")
_BLANK_LINE = lazy(r"(?<=\S)[ \t]*+(?:\r?\n[ \t]*+){2}|\Z")
# Styles and voices, notes, sounds, and the signs of a new speaker.
_UNSPOKEN = lazy(
    r"<[^<>\r\n]{1,200}+>|\{\\[^{}]{1,200}+\}|(?<=\n\r?\n)NOTE\s(?:[^\r\n]++\r?\n?)*+|\[[^\[\]]{1,60}+\]|[♪♫]"
    r"|(?<![^\r\n>])(?:>>|&gt;&gt;|-(?!-)|\p{Lu}[\p{Lu} ]{1,20}+:(?= ))"
)
_WORD = lazy(r"[^\s\0]\S*(?<!\0)")
_UNSEEN = lazy(r"\0+")
_FEWEST_CUES = 2


def _said(word: regex.Match[str]) -> str:
    return word[0].replace("\0", "")


def _repeated(before: list[regex.Match[str]], words: list[regex.Match[str]]) -> int:
    """How many of a cue's words roll over from the last lines of the cue before."""
    old, new = [*map(_said, before)], [*map(_said, words)]
    lines = (i for i, word in enumerate(before) if not i or "\n" in word.string[before[i - 1].end() : word.start()])
    return next((len(old) - i for i in lines if old[i:] == new[: len(old) - i]), 0)


def cues(text: str) -> Iterator[Cut]:
    """All that stands between the spoken words, each of which is kept once."""
    found = list(_CUE.finditer(text)) if "-->" in text or ("0:" in text and _FROM_ZERO.search(text)) else []
    if len(found) < _FEWEST_CUES:
        return
    spoken = _UNSPOKEN.sub(lambda unspoken: "\0" * len(unspoken[0]), text)
    end = next(_BLANK_LINE.finditer(text, found[-1].end() + 1), found[-1]).start()
    done = 0 if _HEADER.match(text) else found[0].start()
    before: list[regex.Match[str]] = []
    for cue, stop in zip(found, [*(cue.start() for cue in found[1:]), end], strict=True):
        words = list(_WORD.finditer(spoken, cue.end(), max(stop, cue.end())))
        for word in words[_repeated(before, words) :]:
            if (gap := text[done : word.start()]) not in ("", " "):
                yield Cut(done, word.start(), Reason.CUE if gap.strip() else None, " ")
            yield from (Cut(*tag.span(), Reason.CUE) for tag in _UNSEEN.finditer(spoken, *word.span()))
            done = word.end()
        before = words or before
    following = _WORD.search(spoken, max(end, found[-1].end()))
    if text[done : (end := following.start() if following else len(text))].strip():
        yield Cut(done, end, Reason.CUE, "\n\n")
