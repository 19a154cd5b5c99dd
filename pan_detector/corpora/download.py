"""Fetching the publishers' files at their pinned commits. Each is checked before it is moved into place."""

import json
import logging
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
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


def _copy(source: str, target: str, _: pooch.Pooch) -> None:
    shutil.copyfile(source, target)


def download(hashes: dict[str, str], mirror: str | None, folder: Path) -> None:
    """`hashes` has each file's SHA-256 by OWNER/REPO/COMMIT/PATH. Sound files that `folder` already has are kept."""
    mirror = mirror or _PUBLISHERS
    is_remote = mirror.startswith(("http://", "https://"))
    base = mirror.removeprefix("file://").rstrip("/")
    urls = {name: f"{base}/{quote(name) if is_remote else name}" for name in hashes}
    store = pooch.Pooch(folder, base, {**hashes}, urls, retry_if_failed=_RETRIES if is_remote else 0)
    downloader: Any = pooch.HTTPDownloader(chunk_size=1 << 16) if is_remote else _copy
    pooch.get_logger().setLevel(logging.WARNING)

    def fetch(name: str) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)  # pooch's own mkdir races between threads
        if (folder / name).exists() and sha256(folder / name) != hashes[name]:
            set_aside(folder / name, Ledger(folder))
        try:
            store.fetch(name, downloader=downloader)
        except requests.RequestException as error:
            cause = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
            advice = "run the command again to resume, or try --mirror"
            raise PanDetectorError(f"{urls[name]}: cannot be fetched ({cause}); {advice}") from None
        except ValueError:
            raise PanDetectorError(f"{urls[name]}: the content does not match its pinned SHA-256") from None

    pool = ThreadPoolExecutor(8)
    try:
        with progress("Fetching files", len(hashes)) as advance:
            for _ in pool.map(fetch, hashes):
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)
