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
from typing import NamedTuple

from huggingface_hub import constants

from .. import __version__
from ..errors import PanDetectorError
from ..files.places import cache_dir, packaged
from ..files.writing import write_own
from ..system.progress import progress
from ..text.words import digest
from .build import files, source_texts
from .download import UnreachableError, contents, is_remote, origin
from .sources import corpus_languages, quotable, rows
from .works import written

log = logging.getLogger(__name__)
Texts = dict[str, str]  # by id
_FOLDER = "quotations"
_lock = Lock()
_held: dict[Path, Texts] = {}
_tried: set[tuple[Path, str]] = set()  # with the origin


class _Part(NamedTuple):
    """A source's texts in some languages, or with none in all."""

    source: str
    languages: tuple[str, ...] = ()


def _parts(sources: list[str]) -> list[_Part]:
    """The written texts in other languages take time and the language tables, so an English model is spared them."""
    is_english = all(row.language == "en" for source in sources for _, row in rows(source))
    groups = [("en",)] if is_english else [("en",), tuple(code for code in corpus_languages() if code != "en")]
    return [_Part(source, own) for source in sources for own in ([()] if rows(source) else groups)]


@cache
def _name(part: _Part) -> str:
    """It changes with whatever could change the texts."""
    recipe: object = rows(part.source) or [work.text for work in written(*part)]
    return f"{part.source}-{digest(repr((__version__, recipe)))}"


def _path(part: _Part) -> Path:
    return cache_dir() / _FOLDER / _name(part)


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()


def _load(part: _Part) -> None:
    """The image has a folder of its own. A damaged file counts as none."""
    for folder in packaged(_FOLDER), cache_dir() / _FOLDER:
        with suppress(OSError):
            checksum, _, body = (folder / _name(part)).read_bytes().partition(b"\n")
            if checksum == _checksum(body):
                _held[_path(part)] = json.loads(body)
                return


def _keep(part: _Part, folder: Path) -> None:
    _held[_path(part)] = texts = {text.id: text.text for text in source_texts(part.source, folder, part.languages)}
    body = json.dumps(texts).encode()
    with suppress(OSError, PanDetectorError):  # a read-only cache
        write_own(_path(part), _checksum(body) + b"\n" + body)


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
                _keep(_Part(source), Path(folder))
            advance(1)


def _prepare(parts: list[_Part]) -> None:
    _tried.update((_path(part), origin()) for part in parts)
    for part in parts:
        if not rows(part.source):
            _keep(part, Path())
    if published := [part.source for part in parts if rows(part.source)]:
        try:
            _download(published)
        except (UnreachableError, OSError) as error:
            log.warning("some quotations were not fetched (%s). The finding does not depend on them", error)
        if any(_path(part) in _held and not _path(part).is_file() for part in map(_Part, published)):
            log.warning(
                "%s cannot be written, so every run fetches the quotations; set PAN_DETECTOR_CACHE", cache_dir()
            )


def quotations(sources: Collection[str]) -> dict[str, Texts]:
    """The texts of those sources that are quotable and can be had. A process tries once to prepare each.

    The publishers see which files are fetched, so `sources` must not depend on a user's text.
    """
    wanted = _parts([source for source in quotable() if source in sources])
    found: dict[str, Texts] = {}
    with _lock:
        for part in wanted:
            if _path(part) not in _held:
                _load(part)
        _prepare([own for own in wanted if _path(own) not in _held and (_path(own), origin()) not in _tried])
        for part in wanted:
            if (texts := _held.get(_path(part))) is not None:
                found[part.source] = found[part.source] | texts if part.source in found else texts
    return found
