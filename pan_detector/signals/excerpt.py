"""What signals are computed from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from ..networks.trace import Statistics, Window
from ..text.language import language
from ..text.normalise import Normalised
from ..text.windows import cut, spread
from ..text.words import count_words

FEWEST_WORDS = 10  # a shorter text gets no score


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Normalised words to be judged: some windows of a text's `prose`, which maps back to the `original`.

    All `windows` may be read as far as the LMs' states, and the `full_windows` as far as their statistics.
    """

    original: str
    prose: Normalised
    text: str
    windows: Sequence[Window]
    full_windows: Sequence[Window] = ()
    language: str | None = None  # of the whole text, where that is clear
    leaning: float = 0  # log-odds of machine, from a look at the whole text

    @classmethod
    def whole(cls, original: str, prose: Normalised, window_words: int) -> Self:
        windows = [Window(prose.text[start:end], start) for start, end in cut(prose.text, window_words)]
        found = cls(original, prose, prose.text, windows)
        if found.words < FEWEST_WORDS:
            return found
        return replace(found, language=language(found.part(found.in_reading_order[:3]).text))

    def part(self, windows: Sequence[Window], full_windows: Sequence[Window] = ()) -> Self:
        windows = sorted(windows, key=lambda window: window.start)
        return replace(self, text=" ".join(own.text for own in windows), windows=windows, full_windows=full_windows)

    @cached_property
    def in_reading_order(self) -> list[Window]:
        return [self.windows[i] for i in spread(len(self.windows))]

    @cached_property
    def words(self) -> int:
        return count_words(self.text)

    def in_prose(self, place: int) -> int:
        """Where a place in `text` lies in the prose."""
        for window in self.windows[:-1]:
            if place <= len(window.text):
                return window.start + place
            place -= len(window.text) + 1
        return self.windows[-1].start + place

    def statistics(self) -> dict[str, Statistics]:
        """By LM label."""
        labels = sorted(lm for lm, trace in self.full_windows[0].traces.items() if len(trace.statistics))
        return {lm: Statistics.of([window.traces[lm] for window in self.full_windows]) for lm in labels}

    def base_lms(self) -> list[str]:
        """The labels of the LMs that are not read as another's instruct version."""
        return [lm for lm, tokens in self.statistics().items() if not tokens.has_base]
