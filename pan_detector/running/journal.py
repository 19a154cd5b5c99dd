"""An answers file that grows in whole lines and can be resumed."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..errors import PanDetectorError
from ..files.ledger import Ledger
from ..files.writing import json_line, locked, plain, replacing_file, set_aside, write_note


def _note_of(answers: Path) -> Path:
    return answers.with_name(f".{answers.stem}.run")


def _read_note(note: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(note.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def recall(note: Path, run: Mapping[str, Any], key: str) -> Any:
    """What the note says under `key`. None if it is missing, damaged or about another run."""
    return noted.get(key) if (noted := _read_note(note)).get("run") == plain(run) else None


def noted_run(answers: Path) -> dict[str, Any]:
    """The model and settings behind an answers file or its folder. Empty for another program's answers."""
    return dict(_read_note(_note_of(answers / "predictions.jsonl" if answers.is_dir() else answers)).get("run", {}))


class Journal:
    """A file of answers, with a note beside it of the run that they belong to.

    Each state of the file enters the ledger twice: as the product's, and as this run's.
    """

    def __init__(self, path: Path, run: Mapping[str, Any]) -> None:
        self.path = path
        self.note = _note_of(path)
        self.run = run
        self.failures: list[int] = []  # the numbers of the answers that stand in for a score
        self._ledger = Ledger(path.parent)
        self._tag = json.dumps(plain(run), sort_keys=True)
        self._hash = hashlib.sha256()  # of the file so far

    def _enter(self, more: bytes = b"") -> None:
        (grown := self._hash.copy()).update(more)
        self._ledger.add(self.path, grown.hexdigest(), self._tag + grown.hexdigest())

    def _own_start(self) -> tuple[int, int]:
        """The lines and bytes of the longest start of the file that is as this run wrote it."""
        entries, read, own = set(self._ledger.entries().split()), hashlib.sha256(), (0, 0)
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                read.update(line)
                if self._ledger.entry(self.path, self._tag + read.hexdigest()) in entries:
                    own, self._hash = (number, file.tell()), read.copy()
        return own

    def resume(self) -> int:
        """Keep this run's answers, and count them. A file that holds anything else is set aside."""
        failures, kept, size = recall(self.note, self.run, "failed"), 0, 0
        if failures is None and os.path.lexists(self.path):
            set_aside(self.path, self._ledger, "is from another input, model or settings")
        elif self.path.exists():
            kept, size = self._own_start()
            with self.path.open("rb") as file:
                file.seek(size)
                rest = file.readline()
            if rest.endswith(b"\n") or not b'{"id"'.startswith(rest[:5]):  # more than a line that a kill cut short
                shutil.copyfile(set_aside(self.path, self._ledger), self.path)
        self._enter()
        with self.path.open("ab") as file:
            file.truncate(size)
        self.failures = [index for index in failures or [] if index < kept]
        self.write_note()
        return kept

    def write_note(self) -> None:
        write_note(self.note, {"run": self.run, "failed": self.failures})

    def note_failures(self, indices: list[int]) -> None:
        """Before their answers are appended, so that a resumed run tries them again."""
        if indices:
            self.failures += indices
            self.write_note()

    def amend(self, answers: Mapping[int, Mapping[str, Any]]) -> None:
        """Put scores in the place of stand-ins."""
        if answers:
            self._hash = hashlib.sha256()
            with replacing_file(self.path) as file:
                for index, old in enumerate(read_answers(self.path)):
                    file.write(line := json_line(answers.get(index, old)))
                    self._hash.update(line)
                self._enter()
            self.failures = [index for index in self.failures if index not in answers]
            self.write_note()

    def append(self, answers: Iterable[Mapping[str, Any]]) -> None:
        """After a failed write the file is cut back to its last whole line."""
        content = b"".join(map(json_line, answers))
        with self.path.open("ab", buffering=0) as file:
            start, written = file.tell(), 0
            try:
                self._enter(content)
                while written < len(content):
                    written += file.write(content[written:])
                os.fsync(file.fileno())
            except OSError as error:
                file.truncate(start + (whole := content.rfind(b"\n", 0, written) + 1))
                with suppress(OSError):
                    self._enter(content[:whole])
                message = f"{self.path}: cannot write: {error.strerror}; the same command resumes from here"
                raise PanDetectorError(message) from error
        self._hash.update(content)


def read_answers(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as file:
        yield from map(json.loads, file)


@contextmanager
def open_journal(path: Path, run: Mapping[str, Any]) -> Iterator[Journal]:
    with locked(path.with_name(f".{path.stem}.lock"), path.parent):
        yield Journal(path, run)
