"""A .zip of submissions, as Moodle and Canvas export it. Its files are read into memory, and never unpacked to disk."""

import os
import re
import stat
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePath
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from .flow import Tally
from .limits import LARGEST_ARCHIVE, MOST_MEMBERS, Unreadable, check_size, check_unpacked
from .linked import Linked

_ENCRYPTED, _UTF_8 = 0x1, 0x800  # flags of a member


def is_archive(path: PurePath) -> bool:
    return path.suffix.lower() == ".zip"


def _parts(member: ZipInfo) -> list[str]:
    """No name leads out of the archive. Many programs write names in UTF-8 without saying so."""
    name = member.filename
    if not member.flag_bits & _UTF_8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = (re.sub(r"^(?:\w:)+", "", part) for part in re.split(r"[/\\]", name))  # without drives
    return [part for part in parts if part not in ("", ".", "..")] or ["unnamed"]


class Archive:
    """`members` has each file under the path that it would have if the archive were a folder, in a folder's order."""

    def __init__(self, path: Path) -> None:
        self._zip = ZipFile(path)
        files = [member for member in self._zip.infolist() if not member.filename.endswith(("/", "\\"))]
        if len(files) > MOST_MEMBERS:
            raise Unreadable(f"it holds more than the limit of {MOST_MEMBERS:,} files; unpack it and scan the folder")
        if sum(member.file_size for member in files) > LARGEST_ARCHIVE:
            limit = f"{LARGEST_ARCHIVE // 10**9} GB"
            raise Unreadable(f"unpacked, it is larger than the limit of {limit}; unpack it and scan the folder")
        self.members: dict[Path, ZipInfo] = {}
        numbers = count(2)
        for member in sorted(files, key=_parts):
            file = named = path.joinpath(*_parts(member))
            while file in self.members:  # a name may stand twice
                file = named.with_stem(f"{named.stem} ({next(numbers)})")
            self.members[file] = member

    def read(self, file: Path) -> bytes:
        member = self.members[file]
        check_size(member.file_size)
        if stat.S_ISLNK(member.external_attr >> 16):
            raise Unreadable("this is a link, and no file")
        if member.flag_bits & _ENCRYPTED:
            raise Unreadable("the archive has a password; unpack it and scan the folder")
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile holds no other to its stated size
            raise Unreadable("the archive is compressed in an unusual way; unpack it and scan the folder")
        with self._zip.open(member) as stream:
            return stream.read(member.file_size)

    def beside(self, path: Path, tally: Tally) -> Linked:
        """As `linked.beside`, for a member."""

        def read(name: str) -> bytes:
            file = path.parent / os.path.normpath(name)  # no member's path has ".." below the archive
            if file not in self.members or not file.is_relative_to(path.parent):
                return b""
            tally.unpacked += self.members[file].file_size
            check_unpacked(tally.unpacked)
            return self.read(file)

        return read
