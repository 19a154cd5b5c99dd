"""The settings of sources.yml, which lists the publishers and says how each one's files are read."""

# ruff: noqa: RUF012  # pydantic copies a default for each row

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import PositiveInt

from ..system.settings import Settings
from .download import Pin, pins
from .readers import READERS

Pattern = str


class Row(Settings):
    """How some of a repository's files become a source's texts. A reader turns each file into records.

    `texts`, `topic`, `model` and `original` are format strings over a record's keys. Every record also has
    `path`, its file's path in the repository, and `number`, its position in that file. A pattern is a regular
    expression that may match anywhere. Named groups in `files` and `keep` become keys too.
    """

    name: str  # of the source, which can have several rows
    genre: str
    reader: Literal[*READERS]  # type: ignore[valid-type]
    files: Pattern = ""  # of the repository's pinned files
    beside: str = "{path}"  # another file that the reader opens; a format string like `original_file`
    within: list[str] = []  # the keys that lead to a nested list of records, which inherit the keys around them
    keep: dict[str, Pattern] = {}  # records in which each of these keys matches
    skip: dict[str, Pattern] = {}  # records in which any of these keys matches
    at_most: dict[str, PositiveInt] = {}  # so many records with the same value of a key, such as an author

    texts: list[str] = ["{text}"]
    topic: str = "{path}"
    language: str | list[str] = "en"  # with a list, a record's key `language` says which; other records are left out
    model: str = "human"  # is then put in lower case, without its provider
    rename: dict[Pattern, str] = {}  # replacements in the model's name
    kind: Literal["human", "recent", "generated", "continued", "base", "rewritten", "paraphrased"] = "human"
    older: Pattern | None = None  # the models from before 2025, whose texts are `generated` in place of `kind`

    # Cleaning, in this order.
    replace: dict[Pattern, str] = {}
    remove: list[Pattern] = []
    drop_paragraphs: Pattern | None = None
    drop_sentences: Pattern | None = None
    drop_citations: bool = False
    drop_stock_paragraphs: bool = False  # those that an earlier text of the row has
    passages: PositiveInt | None = None  # the most from one text, in place of its class's usual number

    # A paired source gives each machine text with a human one, whose opening is their topic.
    original: str | None = None  # the human text, from the record at the same position in `original_file`
    original_file: str = "{path}"  # a format string over `path` and the groups of `files`
    shares_opening: bool = False  # the model was given the human text's first words
    shares_topic: bool = True

    @property
    def languages(self) -> list[str]:
        return [self.language] if isinstance(self.language, str) else self.language


class Publisher(Settings):
    credit: str
    licence: str
    sources: list[Row]


class Catalogue(Settings):
    repositories: dict[str, Publisher]
    codes: dict[str, str]  # the ISO 639-1 code for a publisher's name of a language, in lower case
    mirrored: list[list[str]]  # published sources, each group with the written ones that imitate its texts
    titles: dict[str, str]  # by source
    written: dict[str, str]  # the genre of each file in written/
    quotable: list[str]  # the published sources that evidence fetches, to quote them


@cache
def catalogue() -> Catalogue:
    return Catalogue.from_yaml(Path(__file__).with_name("sources.yml"))


def names() -> list[str]:
    published = (row.name for publisher in catalogue().repositories.values() for row in publisher.sources)
    return [*dict.fromkeys(published), *(f"written-{name}" for name in catalogue().written)]


def corpus_languages() -> list[str]:
    return sorted({code for source in names() for _, row in rows(source) for code in row.languages})


def quotable() -> list[str]:
    return [*catalogue().quotable, *(f"written-{name}" for name in catalogue().written)]


@cache
def credited(source: str) -> str:
    """Its title with its publishers' credits. A source that is not listed, such as a user's own, keeps its name."""
    listed = catalogue()
    if source in listed.titles:
        found = (own.credit for own in listed.repositories.values() if any(row.name == source for row in own.sources))
        return f"{listed.titles[source]} ({'; '.join(found)})"
    return "Written for the pan-detector project" if source in names() else source


def credit_lines(sources: Collection[str]) -> list[dict[str, str]]:
    """A line for each source and repository."""
    return [
        {"source": source, "repository": name, "credit": publisher.credit, "licence": publisher.licence}
        for name, publisher in catalogue().repositories.items()
        for source in dict.fromkeys(row.name for row in publisher.sources)
        if source in sources
    ]


def rows(source: str) -> list[tuple[Pin, Row]]:
    """The package's own sources have none."""
    publishers = catalogue().repositories.items()
    return [(pins()[name], row) for name, publisher in publishers for row in publisher.sources if row.name == source]
