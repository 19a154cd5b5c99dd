"""From a row of settings and its files to works."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import regex

from .download import Pin
from .prose import without_citations
from .readers import READERS, Record
from .sources import Row, catalogue

_SENTENCE_END = regex.compile(r'(?<=[.!?]["”’)*]* )|(?<=\n)|(?=\n)')


@dataclass(frozen=True)
class Work:
    """A book, paper, speech or response. `text` has a paragraph on each line, and may have Markdown."""

    text: str
    row: Row
    topic: str
    model: str = "human"
    kind: str = "human"
    language: str = "en"
    original: str = ""  # in a paired source, the human text as published


def _languages(row: Row, record: Record, wanted: Collection[str]) -> list[str]:
    """Those of the wanted languages that a file or a record can be in. With none, all are wanted."""
    codes = [code for code in row.languages if code in wanted or not wanted]
    if isinstance(row.language, str) or "language" not in record:
        return codes
    name = record["language"].lower()
    return [code for code in codes if code == catalogue().codes.get(name, name)]


def _files(row: Row, pin: Pin, languages: Collection[str]) -> Iterator[Record]:
    """The keys that each of the row's files gives to its records."""
    for path in sorted(pin.sha256):
        if (match := regex.search(row.files, path)) and _languages(row, match.groupdict(), languages):
            yield match.groupdict() | {"path": PurePosixPath(path)}


def needed(row: Row, pin: Pin, languages: Collection[str] = ()) -> list[str]:
    paths = "{path}", row.original_file, row.beside
    return [path.format_map(file) for file in _files(row, pin, languages) for path in paths]


def _unnested(record: Record, keys: list[str]) -> list[Record]:
    """The objects in the lists under `keys`, each with the keys of the objects around it."""
    if not keys or keys[0] not in record:
        return [record]
    return [found for inner in record[keys[0]] for found in _unnested(record | inner, keys[1:])]


def _records(row: Row, pin: Pin, folder: Path, languages: Collection[str]) -> Iterator[Record]:
    def read(path: object) -> list[Record]:
        found = READERS[row.reader](folder / pin.root / str(path))
        return [inner for outer in found for inner in _unnested(outer, row.within)]

    for file in _files(row, pin, languages):
        records = [record | file | {"number": number} for number, record in enumerate(read(file["path"]))]
        if row.original:
            pairs = zip(records, read(row.original_file.format_map(file)), strict=False)
            records = [machine | {"original": row.original.format_map(human)} for machine, human in pairs]
        yield from (record for record in records if _languages(row, record, languages))


def _chosen(row: Row, records: Iterator[Record]) -> Iterator[Record]:
    counts: Counter[tuple[str, str]] = Counter()
    for record in records:
        kept, skipped = (
            [regex.search(pattern, str(record.get(key, ""))) for key, pattern in rules.items()]
            for rules in (row.keep, row.skip)
        )
        if all(kept) and not any(skipped):
            counts.update((key, record[key]) for key in row.at_most)
            if all(counts[key, record[key]] <= most for key, most in row.at_most.items()):
                yield record | {key: value for match in kept if match for key, value in match.groupdict().items()}


def _replaced(text: str, replacements: dict[str, str]) -> str:
    for pattern, new in replacements.items():
        text = regex.sub(pattern, new, text)
    return text


def _without(pattern: str, parts: list[str]) -> list[str]:
    search = regex.compile(pattern).search
    return [part for part in parts if not search(part)]


def _cleaned(row: Row, text: str) -> str:
    text = _replaced(text, row.replace | dict.fromkeys(row.remove, ""))
    if row.drop_paragraphs:
        text = "\n".join(_without(row.drop_paragraphs, text.split("\n")))
    if row.drop_sentences:
        text = "".join(_without(row.drop_sentences, _SENTENCE_END.split(text)))
    return without_citations(text) if row.drop_citations else text


def works(row: Row, pin: Pin, folder: Path, languages: Collection[str] = ()) -> Iterator[Work]:
    seen: set[str] = set()
    for record in _chosen(row, _records(row, pin, folder, languages)):
        model = _replaced(row.model.format_map(record).rpartition("/")[2].lower(), row.rename)
        kind = "generated" if row.older and regex.search(row.older, model) else row.kind
        topic, language = row.topic.format_map(record), _languages(row, record, languages)[0]
        original = _cleaned(row, record["original"]) if row.original else ""
        for template in row.texts:
            text = _cleaned(row, template.format_map(record))
            if row.drop_stock_paragraphs:
                lines = text.split("\n")
                text = "\n".join(line for line in lines if line not in seen)
                seen.update(lines)
            yield Work(text, row, topic, model, kind, language, original)


def written(source: str, languages: Collection[str] = ()) -> list[Work]:
    """The texts that come with the package. Claude wrote them in December 2026, and none is checked for facts."""
    name = source.removeprefix("written-")
    row = Row(name=source, genre=catalogue().written[name], reader="text")
    folder = Path(__file__).with_name("written")
    paths = {"en": folder / f"{name}.txt"} | {path.parent.name: path for path in sorted(folder.glob(f"*/{name}.txt"))}
    return [
        Work(line, row, line, "claude-2026", "recent", language)
        for language, path in paths.items()
        if language in languages or not languages
        for line in path.read_text("utf-8").splitlines()
    ]
