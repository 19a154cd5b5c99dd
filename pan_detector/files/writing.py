"""Writing so that nothing is lost.

A reader sees the old file or the whole new one, never a part. A file is replaced or removed only if the product wrote
it and it is unchanged since. Any other file is kept as NAME.previous, and the log says so.
"""

import json
import logging
import os
import re
import shutil
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from ..errors import PanDetectorError
from .checksums import checksums, sha256
from .ledger import LEDGER, Ledger

log = logging.getLogger(__name__)
PREVIOUS = r"\.previous(?:-\d+)?"  # the pattern of what is added to a kept file's name
_NOT_OURS = "was changed, or is not known as pan-detector's own"
_PARTIAL = re.compile(r"\..+\.partial")


def json_line(record: Mapping[str, Any]) -> bytes:
    """ASCII only, so that no reader can take a character in a text for the end of a line."""
    return json.dumps(record, allow_nan=False).encode() + b"\n"


def plain(value: Any) -> Any:
    """A user's value as JSON can hold it: NaN becomes null, and a date its text."""
    return json.loads(json.dumps(value, default=str), parse_constant=lambda _: None)


def holds_anything(path: Path) -> bool:
    """With an empty file, such as `mktemp` makes, nothing is lost."""
    return path.is_symlink() or path.is_dir() or (path.exists() and path.stat().st_size > 0)


def _previous_names(path: Path) -> Iterator[Path]:
    return (path.with_name(f"{path.name}.previous" + f"-{number}" * (number > 1)) for number in count(1))


def set_aside(path: Path, ledger: Ledger, cause: str = _NOT_OURS) -> Path:
    """Move a file out of the way, to a name that holds nothing of the user's."""
    if path.is_dir() and not path.is_symlink():
        raise PanDetectorError(f"{path}: this is a folder, and a file is to be written here")
    aside = next(name for name in _previous_names(path) if not os.path.lexists(name) or ledger.knows(name))
    if ledger.knows(path):
        ledger.add(aside, sha256(path))
    os.replace(path, aside)
    log.warning("%s %s; moved to %s", path, cause, aside.name)
    return aside


def discard(path: Path, ledger: Ledger | None = None) -> None:
    """Take an output away. The ledger is that of the file's folder, unless another is given."""
    ledger = ledger or Ledger(path.parent)
    if holds_anything(path) and not ledger.knows(path):
        set_aside(path, ledger)
    path.unlink(missing_ok=True)


@contextmanager
def _partial(path: Path) -> Iterator[Path]:
    """A name to write under. That file takes the place of `path` once the block has finished."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield partial
        os.replace(partial, path)
    except OSError as error:
        raise PanDetectorError(f"{path}: cannot write: {error.strerror}") from error
    finally:
        partial.unlink(missing_ok=True)


def remove_partials(folder: Path, names: str) -> None:
    """What a killed run left of the files that match the glob `names`. No other run may be writing them."""
    for path in list(folder.glob(f".{names}.{'[0-9a-f]' * 8}.partial")):
        path.unlink()


@contextmanager
def replacing_file(path: Path, ledger: Ledger | None = None) -> Iterator[IO[bytes]]:
    """The ledger is that of the file's folder, unless another is given."""
    with _partial(path) as partial:
        with partial.open("wb") as file:
            yield file
        if not any(map(_PARTIAL.fullmatch, path.parent.parts)):  # there, `replacing_folder` applies the rule
            ledger = ledger or Ledger(path.parent)
            ledger.add(path, sha256(partial))
            if holds_anything(path) and not ledger.knows(path):  # a file that equals the new one is known by now
                set_aside(path, ledger)


def write_own(path: Path, content: bytes) -> None:
    """A cache's entry, or a run's hidden note. No user has a file of that name, so whatever is there is replaced."""
    with _partial(path) as partial:
        partial.write_bytes(content)


def write_note(path: Path, value: Mapping[str, Any]) -> None:
    write_own(path, json_line(value))


def write_bytes(path: Path, chunks: Iterable[bytes]) -> None:
    with replacing_file(path) as file:
        file.writelines(chunks)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, [text.encode("utf-8", "backslashreplace")])


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, allow_nan=False) + "\n")


def write_jsonl(path: Path, records: Iterable[Mapping[str, Any]]) -> None:
    write_bytes(path, map(json_line, records))


def prepare_outputs(inputs: Collection[Path], outputs: Iterable[Path]) -> None:
    """Before any long step: refuse an output that is or holds an input, or that cannot be written."""
    for output in outputs:
        for path in filter(Path.exists, inputs if output.exists() else ()):
            if output.samefile(path) or output.resolve() in path.resolve().parents:
                raise PanDetectorError(f"{output}: writing here would overwrite the input {path}; choose another place")
        parent = next(folder for folder in output.absolute().parents if folder.exists())
        if not parent.is_dir():
            raise PanDetectorError(f"{parent}: this is a file, and a folder is needed")
        if not os.access(parent, os.W_OK):
            raise PanDetectorError(f"{parent}: cannot write in this folder")


@contextmanager
def locked(lock: Path, place: Path) -> Iterator[None]:
    """Keep other runs out of `place`. The lock ends with the process, however that ends."""
    lock.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(lock, timeout=0).acquire()
    except Timeout:
        raise PanDetectorError(f"{place}: another run is writing here; wait for it or choose another folder") from None
    with held:
        yield


def _carry(old: Path, new: Path, outputs: Mapping[Path, bool]) -> None:
    """Link into `new` what `old` holds. Of the `outputs`, the unchanged ones are left and the others set aside."""
    for path in sorted(path for path in old.iterdir() if not outputs.get(path)):
        target, is_folder = new / path.name, path.is_dir() and not path.is_symlink()
        if path in outputs or (os.path.lexists(target) and not (is_folder and target.is_dir())):
            free = (name for name in _previous_names(path) if not os.path.lexists(name))
            target = next(new / name.name for name in free if not os.path.lexists(new / name.name))
            log.warning("%s %s; moved to %s", path, _NOT_OURS, target.name)
        if is_folder:
            target.mkdir(exist_ok=True)
            _carry(path, target, outputs)
            if any(path.iterdir()) and not any(target.iterdir()):
                target.rmdir()
        else:
            try:
                os.link(path, target, follow_symlinks=False)
            except OSError:
                shutil.copy2(path, target, follow_symlinks=False)


def _unchanged(folder: Path, names: Collection[str]) -> dict[Path, bool]:
    """A model's manifest has the checksums of its parts, so these are known even without a ledger."""
    manifest = folder / "manifest.json"
    listed = manifest.read_bytes() if manifest.is_file() else b""
    files = (path for path in folder.rglob("*") if path.relative_to(folder).as_posix() in names and path.is_file())
    return {path: sha256(path).encode() in listed or Ledger(folder).knows(path) for path in files}


@contextmanager
def replacing_folder(folder: Path, ours: Collection[str]) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `folder` once the block has finished.

    `ours` are the relative paths of the files that the product may have written. Those that it did write, and that are
    unchanged, go. Everything else in the old folder is kept.
    """
    folder = folder.resolve()
    partial, previous = (folder.with_name(f".{folder.name}.{state}") for state in ("partial", "previous"))
    with locked(folder.with_name(f".{folder.name}.lock"), folder):
        if previous.exists() and not folder.exists():  # killed between the two renames
            previous.rename(folder)
        for stale in (partial, previous):
            shutil.rmtree(stale, ignore_errors=True)
        partial.mkdir()
        try:
            yield partial
            (partial / LEDGER).write_bytes(Ledger(folder).entries())
            for name, checksum in checksums(partial, but=LEDGER).items():
                Ledger(partial).add(partial / name, checksum)
            if folder.exists():
                _carry(folder, partial, _unchanged(folder, ours) | {folder / LEDGER: True})
                folder.rename(previous)
            partial.rename(folder)
            shutil.rmtree(previous, ignore_errors=True)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
