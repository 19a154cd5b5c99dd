"""The files that a web page or a LaTeX file refers to."""

from collections.abc import Callable
from pathlib import Path

from .flow import Tally
from .limits import check_unpacked

Linked = Callable[[str], bytes]  # a file's content by its name; empty if it is not at hand


def beside(path: Path, tally: Tally) -> Linked:
    """Only the files in the document's own folder, or below it."""
    folder = path.parent.resolve()

    def read(name: str) -> bytes:
        try:
            file = (folder / name).resolve()
            if not (path.is_file() and file.is_relative_to(folder) and file.is_file()):
                return b""
            tally.unpacked += file.stat().st_size
            check_unpacked(tally.unpacked)
            return file.read_bytes()
        except (OSError, ValueError):
            return b""

    return read
