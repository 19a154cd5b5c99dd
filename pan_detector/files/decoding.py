"""Opening a user's file as text, whatever its compression and encoding."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from xopen import xopen

from ..errors import PanDetectorError
from .problems import warn_once

ONE_DOCUMENT = "for one document, use `explain` or `scan`"
_BINARY = {b"PK\x03\x04": "a ZIP, Word or Excel file", b"%PDF": "a PDF", b"PAR1": "a Parquet file"}
_BINARY[b"{\\rt"] = "an RTF file"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")  # no text starts with these
_BLOCK = 1 << 16


def encoding_of(file: IO[bytes], name: str) -> str:
    """UTF-16 shows in the first bytes. UTF-8 differs from Windows-1252 only where ASCII ends, which may be far in.

    Guessing by how tidy the text looks would not do: it takes UTF-8 with zero-width characters for another encoding.
    """
    with xopen(file, "rb", threads=0) as binary:
        start = binary.read1(4)  # type: ignore[attr-defined]
        if kind := _BINARY.get(start):
            raise PanDetectorError(f"{name}: this is {kind}; unpack it or save it as JSONL or CSV; {ONE_DOCUMENT}")
        if (encoding := json.detect_encoding(start)) != "utf-8" and not _CONTROL.search(
            start.decode(encoding, "ignore")
        ):
            return encoding
        binary.seek(0)
        encoding = "utf-8"
        text, block = io.TextIOWrapper(binary, encoding, "surrogateescape"), ""
        with suppress(Exception):  # damage is reported when the reader comes to it
            block = next(block for block in iter(lambda: text.read(_BLOCK), "") if not block.isascii())
    bad = sum("\udc80" <= character <= "\udcff" for character in block)
    if 2 * bad > sum(not character.isascii() for character in block):
        warn_once(f"{name} is not UTF-8; it is read as Windows-1252")
        return "cp1252"
    if bad:
        warn_once(f"{name} has bytes that are not UTF-8; each is read as U+FFFD")
    return encoding


@contextmanager
def open_text(file: IO[bytes], encoding: str) -> Iterator[tuple[IO[str], str]]:
    """Yield the stream and a sample of its start. Line endings stay as they are."""
    with xopen(file, "rb", threads=0) as binary:
        start = binary.read1(_BLOCK)  # type: ignore[attr-defined]  # stops short of any damage further on
        binary.seek(0)
        yield io.TextIOWrapper(binary, encoding, "replace", newline=""), start.decode(encoding, "replace")
