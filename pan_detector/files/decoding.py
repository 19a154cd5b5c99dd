"""Opening a user's file as text, whatever its compression and encoding."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from charset_normalizer import from_bytes
from xopen import xopen

from ..errors import PanDetectorError
from .problems import warn_once

ONE_DOCUMENT = "for one document, use `explain` or `scan`"
_BINARY = {b"PK\x03\x04": "a ZIP, Word or Excel file", b"%PDF": "a PDF", b"PAR1": "a Parquet file"}
_BINARY[b"{\\rt"] = "an RTF file"


def _replace(error: UnicodeError) -> tuple[str, int]:
    """A bad byte becomes its Windows-1252 character. That serves a stray byte and a whole Windows file alike."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("cp1252", _replace)


@contextmanager
def open_text(file: IO[bytes], name: str) -> Iterator[tuple[IO[str], str]]:
    """Yield the stream and a sample of its start. Line endings stay as they are."""
    with xopen(file, "rb", threads=0) as binary:
        start = binary.read1(1 << 16)  # type: ignore[attr-defined]  # stops short of any damage further on
        binary.seek(0)
        if kind := _BINARY.get(start[:4]):
            raise PanDetectorError(f"{name}: this is {kind}; unpack it or save it as JSONL or CSV; {ONE_DOCUMENT}")
        # Whole units and no surrogates, since one bad unit would rule out UTF-16.
        head = re.sub(rb"[\xd8-\xdf]", b"0", start[: min(len(start), 1024) & ~3])
        unmarked = ["utf_16_le", "utf_16_be"] if b"\0" in head[:4] else []
        match = from_bytes(head, cp_isolation=["utf_16", "utf_32", *unmarked], threshold=2).best()
        encoding, errors = (match.encoding, "replace") if match and head else ("utf_8_sig", "cp1252")
        if not (sample := start.decode(encoding, errors)).startswith(start.decode(encoding, "replace")[:-1]):
            warn_once(f"{name} has bytes that are not UTF-8; each is read as Windows-1252")
        yield io.TextIOWrapper(binary, encoding, errors, newline=""), sample
