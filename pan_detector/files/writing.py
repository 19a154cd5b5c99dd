"""Writing so that a reader sees the old file or the whole new one, never a part."""

import json
import os
import shutil
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..errors import PanDetectorError


def json_line(record: Mapping[str, Any]) -> bytes:
    """ASCII only, so that no reader can take a character in a text for the end of a line."""
    return json.dumps(record, allow_nan=False).encode() + b"\n"


def write_bytes(path: Path, chunks: Iterable[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines(chunks)
        os.replace(partial, path)
    except OSError as error:
        raise PanDetectorError(f"{path}: cannot write: {error.strerror}") from error
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, [text.encode("utf-8", "backslashreplace")])


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, allow_nan=False) + "\n")


def write_jsonl(path: Path, records: Iterable[Mapping[str, Any]]) -> None:
    write_bytes(path, map(json_line, records))


def prepare_outputs(inputs: Collection[Path], outputs: Iterable[Path]) -> None:
    """Before any long step: refuse an output that is or holds an input, or that cannot be written."""
    for output in outputs:
        for path in inputs:
            if (
                output.exists()
                and path.exists()
                and (output.samefile(path) or output.resolve() in path.resolve().parents)
            ):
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
    guard = FileLock(lock, timeout=0)
    try:
        guard.acquire()
    except Timeout:
        raise PanDetectorError(f"{place}: another run is writing here; wait for it or choose another folder") from None
    try:
        yield
    finally:
        guard.release()


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `folder` once the block has finished."""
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
            if folder.exists():
                folder.rename(previous)
            partial.rename(folder)
            shutil.rmtree(previous, ignore_errors=True)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
