"""Runs of text in, blocks out: what the readers of all formats write to."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby

from ..text import placeholders
from . import blocks, pictures
from .limits import check_length
from .look import Look

Form = Callable[[str], str]  # writes a paragraph as one kind of block
_SHORTEST_NOTE = 40  # words; shorter ones mostly cite a source


@dataclass
class Tally:
    """What a file has held so far, with all the files that are embedded in it."""

    hidden: list[str] = field(default_factory=list)
    pictures: dict[int, int] = field(default_factory=dict)  # the words in each, by its hash
    characters: int = 0
    unpacked: int = 0

    def count(self, text: str) -> None:
        self.characters += len(text)
        check_length(self.characters)

    def words_in(self, picture: bytes) -> int:
        if picture and hash(picture) not in self.pictures:
            self.pictures[hash(picture)] = pictures.words_in_file(picture)
        return self.pictures.get(hash(picture), 0)

    def hide(self, text: str) -> None:
        self.hidden += " ", text, " "

    def placeholder(self) -> str:
        words = sum(any(map(str.isalnum, word)) for word in "".join(self.hidden).split())
        return placeholders.hidden(words) if words else ""


class Flow:
    """The paragraphs of a document's body, or of a cell, a text box or a note."""

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self._runs: list[str] = []
        self._anchored: list[str] = []
        self._blocks: list[tuple[Form, str]] = []

    def write(self, text: str, look: Look) -> None:
        """White letters leave a gap, which a reader takes for a space."""
        self.tally.count(text)
        if look.is_visible or (text.isspace() and not look.is_hidden):
            self._runs.append(text)
            self.tally.hidden.append(" ")
        elif text:
            self.tally.hidden.append(text)
            if look.takes_room or (not look.is_hidden and " " in text):
                self._runs.append(" ")

    def anchor(self, block: str) -> None:
        """The block follows the open paragraph, so that it cuts no sentence."""
        self._anchored.append(block)

    def note(self, text: str) -> None:
        if len(text.split()) >= _SHORTEST_NOTE:
            self.anchor(text)

    def picture(self, data: bytes, look: Look) -> None:
        if not look.is_hidden and (words := self.tally.words_in(data)):
            self.anchor(placeholders.picture(words))

    def end(self, form: Form = str.strip) -> None:
        """Close the open paragraph."""
        self._blocks.append((form, "".join(self._runs)))
        self._blocks += ((str, block) for block in self._anchored)
        self._runs, self._anchored = [], []
        self.tally.hidden.append(" ")

    def text(self) -> str:
        """Paragraphs of code that follow each other are the lines of one listing."""
        self.end()
        found: list[str] = []
        for form, group in groupby(self._blocks, key=lambda block: block[0]):
            texts = [text for _, text in group]
            found += [form("\n".join(texts))] if form is blocks.code else map(form, texts)
        return blocks.joined(found)
