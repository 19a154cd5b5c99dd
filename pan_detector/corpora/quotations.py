"""The texts that evidence quotes. They are prepared on first use, and kept in the cache with a file for each source."""

import hashlib
import json
import logging
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from huggingface_hub import constants

from .. import __version__
from ..errors import PanDetectorError
from ..files.places import cache_dir, packaged
from ..files.writing import write_own
from ..system.progress import progress
from ..text.words import digest
from .build import files, source_texts
from .download import UnreachableError, contents, is_remote, origin
from .sources import quotable, rows
from .works import written

log = logging.getLogger(__name__)
Texts = dict[str, str]  # by id
_FOLDER = "quotations"
_lock = Lock()
_held: dict[Path, Texts] = {}
_tried: set[tuple[Path, str]] = set()  # with the origin


@cache
def _name(source: str) -> str:
    """It changes with whatever could change the texts."""
    recipe: object = rows(source) or [work.text for work in written(source)]
    return f"{source}-{digest(repr((__version__, recipe)))}"


def _path(source: str) -> Path:
    return cache_dir() / _FOLDER / _name(source)


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()


def _load(source: str) -> None:
    """The image has a folder of its own. A damaged file counts as none."""
    for folder in packaged(_FOLDER), cache_dir() / _FOLDER:
        with suppress(OSError):
            checksum, _, body = (folder / _name(source)).read_bytes().partition(b"\n")
            if checksum == _checksum(body):
                _held[_path(source)] = json.loads(body)
                return


def _keep(source: str, folder: Path) -> None:
    _held[_path(source)] = texts = {text.id: text.text for text in source_texts(source, folder)}
    body = json.dumps(texts).encode()
    with suppress(OSError, PanDetectorError):  # a read-only cache
        write_own(_path(source), _checksum(body) + b"\n" + body)


def _download(sources: list[str]) -> None:
    """A file that is gone costs only its own source."""
    if constants.HF_HUB_OFFLINE and is_remote(origin()):
        raise UnreachableError("HF_HUB_OFFLINE is set")
    log.info("Fetching the texts that the evidence quotes, once: %d files from %s", len(files(sources)), origin())
    with TemporaryDirectory() as folder, progress("Preparing quotations", len(sources)) as advance:
        for source in sources:
            try:
                absent = {name: own for name, own in files([source]).items() if not Path(folder, name).exists()}
                for name, content in contents(absent).items():
                    write_own(Path(folder, name), content)
            except UnreachableError:
                raise
            except PanDetectorError as error:
                log.warning("%s cannot be quoted: %s", source, error)
            else:
                _keep(source, Path(folder))
            advance(1)


def _prepare(sources: list[str]) -> None:
    _tried.update((_path(source), origin()) for source in sources)
    for source in sources:
        if not rows(source):
            _keep(source, Path())
    if published := list(filter(rows, sources)):
        try:
            _download(published)
        except (UnreachableError, OSError) as error:
            log.warning("some quotations were not fetched (%s). The finding does not depend on them", error)
        if any(_path(source) in _held and not _path(source).is_file() for source in published):
            log.warning(
                "%s cannot be written, so every run fetches the quotations; set PAN_DETECTOR_CACHE", cache_dir()
            )


def quotations(sources: Collection[str]) -> dict[str, Texts]:
    """The texts of those sources that are quotable and can be had. A process tries once to prepare each.

    The publishers see which files are fetched, so `sources` must not depend on a user's text.
    """
    wanted = [source for source in quotable() if source in sources]
    with _lock:
        for source in wanted:
            if _path(source) not in _held:
                _load(source)
        _prepare([own for own in wanted if _path(own) not in _held and (_path(own), origin()) not in _tried])
        return {source: _held[_path(source)] for source in wanted if _path(source) in _held}
