"""The one reader behind every command: a file, a folder or standard input in, records out."""

from __future__ import annotations

import hashlib
import io
import os
import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO

from ..errors import PanDetectorError, first_line
from .checksums import sha256
from .decoding import ONE_DOCUMENT, encoding_of, open_text
from .json_records import read_array, read_lines
from .parquet import read_parquet
from .record import LONGEST, TOO_LONG, Record, nested
from .table_records import find_header, read_table

ARRAY = re.compile(r"\s*(?:\[\s*[{\]]|\{[ \t]*[\r\n]\s*\")")
_OBJECT_LINE = re.compile(r"(?:^|[\r\n])[ \t]*\{")
_NOT_DAMAGE = PanDetectorError, PermissionError, FileNotFoundError  # for damage, each library has its own errors
_FORMS, _PACKED = (".jsonl", ".json", ".csv", ".tsv", ".ndjson"), ("", ".gz", ".zst", ".xz", ".bz2")
SUFFIXES = (*(form + packed for form in _FORMS for packed in _PACKED), ".parquet")


def member(folder: Path, stem: str) -> Path | None:
    """The folder's data file of that name, such as dataset.jsonl."""
    return next((path for suffix in SUFFIXES if (path := folder / f"{stem}{suffix}").is_file()), None)


def stem_of(path: Path) -> str:
    """A data file's name without its format and compression."""
    return next((path.name[: -len(end)] for end in SUFFIXES if path.name.lower().endswith(end)), path.stem)


def files_under(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """Hidden ones apart, in the same order on every system."""
    found = (path for path in folder.rglob("*") if path.name.lower().endswith(suffixes) and path.is_file())
    return sorted((path for path in found if "/." not in f"/{path.relative_to(folder).as_posix()}"), key=Path.as_posix)


def _reopened(file: IO[bytes]) -> IO[bytes]:
    """From its start, and without its name, so that xopen goes by the content. The two share one position."""
    os.lseek(file.fileno(), 0, os.SEEK_SET)
    return open(os.dup(file.fileno()), "rb")


def _spooled(stream: IO[bytes]) -> Callable[[], IO[bytes]]:
    """A copy, since input is checked first and then scored. No folder lists it, so it ends with the process."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    copy.flush()
    weakref.finalize(opener := partial(_reopened, copy), copy.close)
    return opener


@dataclass(frozen=True)
class Source:
    """What is not on disk at `path`, such as piped input, has an `opener`. It is read in one pass at a time."""

    path: Path
    name: str
    opener: Callable[[], IO[bytes]] | None = None

    @classmethod
    def at(cls, path: Path, stem: str = "dataset") -> Source:
        """A folder stands for its file called `stem`, or else for its .txt files."""
        if str(path) == "-":
            return cls(Path(os.devnull), "<stdin>", _spooled(sys.stdin.buffer))
        if not path.exists():
            raise PanDetectorError(f"{path}: no such file or folder")
        if path.is_file():
            return cls(path, str(path))
        if not path.is_dir():
            with path.open("rb") as stream:
                return cls(Path(os.devnull), str(path), _spooled(stream))
        if not (file := member(path, stem)) and not files_under(path, (".txt",)):
            raise PanDetectorError(f"{path}: this folder has no {stem}.jsonl and no .txt files")
        return cls(file or path, str(file or path))

    @classmethod
    def of(cls, content: bytes, name: str) -> Source:
        return cls(Path(os.devnull), name, partial(io.BytesIO, content))

    def open(self) -> IO[bytes]:
        if self.opener:
            return self.opener()
        with self.path.open("rb") as file:
            return _reopened(file)

    def checksums(self) -> list[str]:
        if self.path.is_dir():
            return list(map(sha256, files_under(self.path, (".txt",))))
        with self.open() as file:
            return [hashlib.file_digest(file, "sha256").hexdigest()]  # type: ignore[call-overload]

    @cached_property
    def is_parquet(self) -> bool:
        if self.path.is_dir():
            return False
        with self.open() as file:
            return file.read(4) == b"PAR1"

    @cached_property
    def encoding(self) -> str:
        with self.open() as file:
            return encoding_of(file, self.name)

    @contextmanager
    def opened_as_text(self) -> Iterator[tuple[IO[str], str]]:
        encoding = self.encoding  # a pass of its own
        with self.open() as file, open_text(file, encoding) as opened:
            yield opened

    def text(self) -> str:
        if self.path.is_dir():
            raise PanDetectorError(f"{self.name}: this is a folder; name one file")
        try:
            with self.opened_as_text() as (stream, _):
                text = stream.read(LONGEST + 1)
        except _NOT_DAMAGE:
            raise
        except Exception as error:
            raise PanDetectorError(f"{self.name}: the file is damaged: {first_line(error)}") from error
        if len(text) > LONGEST:
            raise PanDetectorError(f"{self.name}: {TOO_LONG}")
        return text

    def records(self, columns: Collection[str]) -> Iterator[Record]:
        """`columns` are names by which a table's header row is known. One with dots may also be a nested key."""
        line, dotted = 0, [key for key in columns if "." in key]
        try:
            for record in self._records(columns):
                line = record.line
                record.fields.update(nested(record.fields, dotted))
                yield record
        except _NOT_DAMAGE:
            raise
        except Exception as error:
            yield Record(self.name, line + 1, {}, f"the file is damaged from here on: {first_line(error)}")

    def _records(self, columns: Collection[str]) -> Iterator[Record]:
        if self.path.is_dir():
            yield from map(self._text_file, files_under(self.path, (".txt",)))
        elif self.is_parquet:
            with self.open() as file:
                yield from read_parquet(file, self.name)
        else:
            suffixes = set(Path(self.name.lower()).suffixes)
            is_table = bool(suffixes & {".csv", ".tsv"})
            with self.opened_as_text() as (stream, sample):
                if ARRAY.match(sample):
                    yield from read_array(stream, self.name)
                elif sample.lstrip()[:1] in ("{", "") or (not is_table and _OBJECT_LINE.search(sample)):
                    yield from read_lines(stream, self.name)
                elif header := find_header(sample, columns):
                    yield from read_table(stream, self.name, *header)
                elif suffixes & {".json", ".jsonl", ".ndjson"}:
                    yield from read_lines(stream, self.name)
                else:
                    hint = "see --text-key" if is_table else ONE_DOCUMENT
                    raise PanDetectorError(f"{self.name}:1: not JSON, and no header row was found; {hint}")

    def _text_file(self, path: Path) -> Record:
        name = path.relative_to(self.path).with_suffix("").as_posix()
        try:
            return Record(str(path), 1, {"id": name, "text": Source(path, str(path)).text()})
        except (PanDetectorError, OSError) as error:
            return Record(str(path), 1, {"id": name}, str(error).removeprefix(f"{path}: "))
