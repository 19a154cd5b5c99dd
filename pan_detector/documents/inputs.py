"""What a scan goes through: files, folders with their subfolders, .zip archives, or one dataset of single texts."""

import hashlib
import logging
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import PanDetectorError
from ..files import source
from ..files.checksums import sha256
from ..files.ledger import LEDGER
from ..files.names import common_folder, name_below
from ..files.problems import Problems
from ..files.writing import PREVIOUS
from ..pan.cases import Case, Dataset
from ..pan.layout import Id, Keys
from ..system.progress import progress
from . import SUFFIXES, naming, read
from .archive import Archive, is_archive

log = logging.getLogger(__name__)
# What a scan writes. Its note marks a folder as a report.
ROWS, TABLE, INDEX, PAGES, TEXTS = "documents.jsonl", "documents.csv", "index.html", "pages", "texts"
NOTE = ".documents.run"
PAGE_OR_TEXT = re.compile(r".+-[0-9a-f]{16}\.(?:html|txt)")
_SYSTEM = re.compile(r"(?i)\._|~\$|(?:thumbs\.db|desktop\.ini|__macosx)$")  # with Word's lock files


def is_document(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def _is_dataset(path: Path) -> bool:
    return path.name.lower().endswith(source.SUFFIXES)


def is_own_page(path: Path) -> bool:
    """Whether this is a page of the product's, by its title. It may have been changed since."""
    if not os.path.isfile(path):
        return False
    with path.open("rb") as file:
        return " · pan-detector</title>".encode() in file.read(10_000)


def _is_of_a_report(path: Path, below: bool) -> bool:
    """A submission may lie among a report's files, and may even be called index.html.

    A report's pages or texts are documents where their folder is itself the input, and not `below` it.
    """
    name = re.sub(f"{PREVIOUS}$", "", path.name)
    if below and path.parent.name in (PAGES, TEXTS) and PAGE_OR_TEXT.fullmatch(name):
        return os.path.exists(path.parent.parent / NOTE)
    is_named = name in (ROWS, TABLE) or name.startswith(".documents.") or (name == INDEX and is_own_page(path))
    return name == LEDGER or (is_named and os.path.exists(path.parent / NOTE))


def _is_litter(path: Path) -> bool:
    return bool(_SYSTEM.match(path.name)) or (path.name[0] == "." and not is_document(path))


def walk(folder: Path, skipped: list[Path], below: bool = False) -> Iterator[Path]:
    """A link to a folder, and a folder that cannot be listed, count as files, so that each gets a row."""
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        yield folder
        return
    for path in (path for path in paths if not _is_of_a_report(path, below)):
        if _is_litter(path):
            skipped.append(path)
        elif os.path.isdir(path) and not os.path.islink(path):
            yield from walk(path, skipped, below=True)
        else:
            yield path


def _is_like_a_folder(path: Path) -> bool:
    return path.is_dir() or is_archive(path)


def _holds_dataset(path: Path, files: Sequence[Path]) -> bool:
    """A folder stands for its dataset.jsonl, as in PAN, unless that would pass over a document."""
    if not path.is_dir():
        return str(path) == "-" or _is_dataset(path) or path.is_fifo()
    return bool(source.member(path, "dataset")) and not any(is_document(f) and f.stem != "README" for f in files)


class Inputs:
    """Going through them reads each file and shows progress. A file that cannot be read is a case with a problem."""

    def __init__(self, paths: Sequence[Path], text_key: str | None = None) -> None:
        if missing := [path for path in paths if str(path) != "-" and not os.path.lexists(path)]:
            raise PanDetectorError(f"{missing[0]}: no such file or folder")
        skipped: list[Path] = []
        self.paths, self.problems = paths, Problems()
        self._archives: dict[Path, Archive] = {}  # by member
        self.files = [file for path in paths for file in self._files(path, skipped)]
        self.on_disk = [*filter(is_archive, paths), *(file for file in self.files if file not in self._archives)]
        self.dataset = None
        if len(paths) == 1 and _holds_dataset(paths[0], self.files):
            self.dataset = Dataset(paths[0], self.problems, Keys(text_key))
            if self.dataset.is_pairs:
                raise PanDetectorError(f"{self.dataset.source.name}: these are pairs; use `predict` or `explain --id`")
        elif skipped:
            log.info("Passed over %d hidden or system files or folders, such as %s", len(skipped), skipped[0])
        root = common_folder(
            [Path(os.path.abspath(path if _is_like_a_folder(path) else path.parent)) for path in paths]
        )
        self.name = self.dataset.source.name if self.dataset else str(root or ", ".join(map(str, paths)))
        names = (name_below(root, Path(os.path.abspath(file))).as_posix() for file in self.files)
        self._by_id = dict(
            zip((os.fsencode(n).decode("utf-8", "backslashreplace") for n in names), self.files, strict=True)
        )

    def _files(self, path: Path, skipped: list[Path]) -> Iterator[Path]:
        if path.is_dir() or not is_archive(path):
            yield from walk(path, skipped) if path.is_dir() else [path]
            return
        with naming(str(path)):
            archive = Archive(path)
        for file in archive.members:
            if any(map(_is_litter, map(Path, file.parts[len(path.parts) :]))):
                skipped.append(file)
            else:
                self._archives[file] = archive
                yield file

    def __len__(self) -> int:
        return len(self.dataset or self._by_id)

    def ids(self) -> Sequence[Id]:
        return self.dataset.ids() if self.dataset else list(self._by_id)

    def _case(self, name: str, path: Path) -> Case:
        if os.path.isdir(path):
            cause = (
                "a link to a folder; scan that by itself" if path.is_symlink() else "no permission to open this folder"
            )
        elif is_archive(path):
            cause = "this is an archive; " + ("unpack it" if path in self._archives else "scan it by itself")
        elif _is_dataset(path):
            cause = "this type of file is no document; if it is a dataset, scan it by itself"
        else:
            try:
                text = read(path, archive := self._archives.get(path))
                checksum = hashlib.sha256(archive.read(path)).hexdigest() if archive else sha256(path)
                return Case(name, (text,), str(path), {}, sha256=checksum)
            except PanDetectorError as error:
                cause = str(error).removeprefix(f"{path}: ")
        self.problems.add(str(path), cause)
        return Case(name, (), str(path), {}, cause)

    def __iter__(self) -> Iterator[Case]:
        with progress("Scanning", len(self)) as advance:
            for case in self.dataset or (self._case(*named) for named in self._by_id.items()):
                yield case
                advance(1)
