"""Fetching the publishers' files at their pinned commits. Each is checked before it is moved into place."""

import hashlib
import json
import logging
import multiprocessing
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from multiprocessing.pool import ThreadPool
from pathlib import Path
from threading import Event
from typing import Any
from urllib.parse import quote

import pooch
import requests

from ..errors import PanDetectorError
from ..files.checksums import sha256
from ..files.ledger import Ledger
from ..files.writing import set_aside
from ..system.progress import progress

_PUBLISHERS = "https://raw.githubusercontent.com"
_RETRIES = 2
_SECONDS_TO_CONNECT, _SECONDS_TO_WAIT = 3, 5
_FEWEST_BYTES = 250_000  # in each wait
_MOST_BYTES = 40_000_000  # of one file
_MISMATCH = "the content does not match its pinned SHA-256"


class UnreachableError(PanDetectorError):
    """No other file would come either."""


@dataclass(frozen=True)
class Pin:
    repository: str
    commit: str
    sha256: dict[str, str]  # by path

    @property
    def root(self) -> str:
        return f"{self.repository}/{self.commit}"


@cache
def pins() -> dict[str, Pin]:
    table = json.loads((files(__package__) / "pins.json").read_bytes())
    return {repository: Pin(repository, **pin) for repository, pin in table.items()}


def origin(mirror: str | None = None) -> str:
    """The URL or folder that holds the files."""
    return (mirror or os.environ.get("PAN_DETECTOR_MIRROR") or _PUBLISHERS).removeprefix("file://").rstrip("/")


def is_remote(base: str) -> bool:
    return base.startswith(("http://", "https://"))


def _address(base: str, name: str) -> str:
    return f"{base}/{quote(name) if is_remote(base) else name}"


def _cause(error: requests.RequestException) -> str:
    return type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"


def _copy(source: str, target: str, _: pooch.Pooch) -> None:
    shutil.copyfile(source, target)


def download(hashes: dict[str, str], mirror: str | None, folder: Path) -> None:
    """`hashes` has each file's SHA-256 by OWNER/REPO/COMMIT/PATH. Sound files that `folder` already has are kept."""
    base = origin(mirror)
    urls = {name: _address(base, name) for name in hashes}
    store = pooch.Pooch(folder, base, {**hashes}, urls, retry_if_failed=_RETRIES if is_remote(base) else 0)
    downloader: Any = pooch.HTTPDownloader(chunk_size=1 << 16) if is_remote(base) else _copy
    pooch.get_logger().setLevel(logging.WARNING)

    def fetch(name: str) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)  # pooch's own mkdir races between threads
        if (folder / name).exists() and sha256(folder / name) != hashes[name]:
            set_aside(folder / name, Ledger(folder))
        try:
            store.fetch(name, downloader=downloader)
        except requests.RequestException as error:
            advice = "run the command again to resume, or try --mirror"
            raise PanDetectorError(f"{urls[name]}: cannot be fetched ({_cause(error)}); {advice}") from None
        except ValueError:
            raise PanDetectorError(f"{urls[name]}: {_MISMATCH}") from None

    pool = ThreadPoolExecutor(8)
    try:
        with progress("Fetching files", len(hashes)) as advance:
            for _ in pool.map(fetch, hashes):
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)


def _get(url: str, arrivals: list[int], is_over: Event) -> bytes:
    content = bytearray()
    try:
        with requests.get(url, stream=True, timeout=(_SECONDS_TO_CONNECT, _SECONDS_TO_WAIT)) as response:
            response.raise_for_status()
            for chunk in response.iter_content(1 << 14):
                content += chunk
                arrivals.append(len(chunk))
                if is_over.is_set() or len(content) > _MOST_BYTES:
                    break
    except requests.RequestException as error:
        is_gone = error.response is not None and error.response.status_code in (404, 410, 451)
        raise (PanDetectorError if is_gone else UnreachableError)(f"{url}: {_cause(error)}") from None
    except ValueError:  # urllib3's own error for some host names
        raise UnreachableError(f"{url}: this is no valid URL") from None
    return bytes(content)


def _read(folder: str, name: str) -> bytes:
    if not Path(folder).is_dir():
        raise UnreachableError(f"{folder}: the mirror is no folder")
    try:
        return Path(folder, name).read_bytes()
    except OSError as error:
        raise PanDetectorError(f"{error.filename}: {error.strerror}") from None


def contents(hashes: dict[str, str]) -> dict[str, bytes]:
    """The same files for a user who is waiting: there is one attempt, which ends within seconds if it stalls.

    A socket's timeout bounds neither a name's look-up nor a trickle, so the requests run in threads that can be left.
    """
    base, is_over = origin(), Event()
    arrivals: list[int] = []

    def fetch(name: str) -> tuple[str, bytes]:
        content = _get(_address(base, name), arrivals, is_over) if is_remote(base) else _read(base, name)
        if hashlib.sha256(content).hexdigest() != hashes[name]:
            raise PanDetectorError(f"{_address(base, name)}: {_MISMATCH}")
        return name, content

    found: dict[str, bytes] = {}
    try:
        with ThreadPool(8) as pool:
            fetched = pool.imap_unordered(fetch, hashes)
            while len(found) < len(hashes):
                arrivals.clear()
                try:
                    found.update([fetched.next(_SECONDS_TO_WAIT)])
                except multiprocessing.TimeoutError:
                    if sum(arrivals) < _FEWEST_BYTES:
                        raise UnreachableError(f"{base}: the answer is too slow") from None
    finally:
        is_over.set()
    return found
