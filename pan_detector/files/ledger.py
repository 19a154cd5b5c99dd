"""The record by which the product knows the files that it wrote."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from .checksums import sha256

LEDGER = ".pan-detector-written"


@dataclass(frozen=True)
class Ledger:
    """A hidden file in `folder`, with one hash for each name below it and each content written under that name.

    It only grows, so that several runs can share it, and a file is entered before it is written, so that a kill leaves
    both the old and the new one known. No name or text can be read from it.
    """

    folder: Path

    def entry(self, path: Path, checksum: str) -> bytes:
        name = os.fsencode(path.relative_to(self.folder).as_posix())
        return hashlib.sha256(checksum.encode() + name).hexdigest()[:32].encode()

    def entries(self) -> bytes:
        return file.read_bytes() if (file := self.folder / LEDGER).exists() else b""

    def add(self, path: Path, *checksums: str) -> None:
        with (self.folder / LEDGER).open("ab") as file:
            file.write(b"".join(b"\n" + self.entry(path, checksum) for checksum in checksums))

    def knows(self, path: Path) -> bool:
        """Whether the product wrote this file, and it is unchanged since."""
        if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
            return False
        return bool(entries := self.entries()) and self.entry(path, sha256(path)) in entries
