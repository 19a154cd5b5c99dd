"""The one reader behind every command: a file, a folder or standard input in, records out."""

from __future__ import annotations

import atexit
import hashlib
import re
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import PanDetectorError
from .checksums import sha256
from .decoding import DAMAGED, open_text, read_text
from .json_records import read_array, read_lines
from .record import LONGEST, Record
from .table_records import find_header, read_table

_ARRAY = re.compile(r"\s*(?:\[\s*[{\]]|\{[ \t]*\r?\n\s*\")")
_OBJECT_LINE = re.compile(r"^\s*\{", re.MULTILINE)
_TABLE_NAME = re.compile(r"\.[ct]sv(\.gz)?$", re.IGNORECASE)
_SUFFIXES = (".jsonl", ".jsonl.gz", ".json", ".csv", ".tsv")


def member(folder: Path, stem: str) -> Path | None:
    """The folder's data file of that name, such as dataset.jsonl."""
    return next((path for suffix in _SUFFIXES if (path := folder / f"{stem}{suffix}").is_file()), None)


def _spooled(path: Path) -> Path:
    """A copy of a stream, since input is read twice: checked first, then scored."""
    with tempfile.NamedTemporaryFile(prefix="pan-detector-", delete=False) as copy:
        atexit.register(Path(copy.name).unlink, missing_ok=True)
        if str(path) == "-":
            shutil.copyfileobj(sys.stdin.buffer, copy)
        else:
            with path.open("rb") as stream:
                shutil.copyfileobj(stream, copy)
    return Path(copy.name)


@dataclass(frozen=True)
class Source:
    path: Path
    name: str

    @classmethod
    def at(cls, path: Path, stem: str = "dataset") -> Source:
        """A folder stands for its file called `stem`, or else for its .txt files."""
        if str(path) == "-":
            return cls(_spooled(path), "<stdin>")
        if not path.exists():
            raise PanDetectorError(f"{path}: no such file or folder")
        if not path.is_dir():
            return cls(path if path.is_file() else _spooled(path), str(path))
        path = member(path, stem) or path
        source = cls(path, str(path))
        if not source.files():
            raise PanDetectorError(f"{path}: this folder has no {stem}.jsonl and no .txt files")
        return source

    def files(self) -> list[Path]:
        if not self.path.is_dir():
            return [self.path]
        found = (path for path in self.path.rglob("*") if path.suffix.lower() == ".txt" and path.is_file())
        shown = (path for path in found if not any(part[0] == "." for part in path.relative_to(self.path).parts))
        return sorted(shown, key=Path.as_posix)

    def checksum(self) -> str:
        return hashlib.sha256("".join(map(sha256, self.files())).encode()).hexdigest()

    def text(self) -> str:
        if self.path.is_dir():
            raise PanDetectorError(f"{self.name}: this is a folder; name one file")
        return read_text(self.path, self.name, LONGEST)

    def records(self, columns: Collection[str]) -> Iterator[Record]:
        """`columns` are names by which a table's header row is known."""
        if self.path.is_dir():
            yield from map(self._text_file, self.files())
            return
        with open_text(self.path, self.name) as (stream, sample):
            header = find_header(sample, columns)
            is_table = bool(_TABLE_NAME.search(self.name))
            if _ARRAY.match(sample):
                records = read_array(stream, self.name)
            elif sample.lstrip()[:1] in ("{", "") or (not is_table and not header and _OBJECT_LINE.search(sample)):
                records = read_lines(stream, self.name)
            elif header and (is_table or not _OBJECT_LINE.search(sample)):
                records = read_table(stream, self.name, header)
            elif not is_table and (header or len(sample) > 60_000 or sample.lstrip()[0] == "["):
                records = read_lines(stream, self.name)
            else:
                raise PanDetectorError(
                    f"{self.name}:1: neither JSON lines nor a table with a header row that names one of: "
                    + ", ".join(sorted(columns))
                )
            line = 0
            try:
                for record in records:
                    line = record.line
                    yield record
            except DAMAGED as error:
                yield Record(self.name, line + 1, {}, f"the gzip data is damaged from here on: {error}")

    def _text_file(self, path: Path) -> Record:
        name = path.relative_to(self.path).with_suffix("").as_posix()
        try:
            return Record(str(path), 1, {"id": name, "text": read_text(path, str(path), LONGEST)})
        except PanDetectorError as error:
            return Record(str(path), 1, {"id": name}, str(error).removeprefix(f"{path}: "))
