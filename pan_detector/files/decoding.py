"""Opening a user's file as text, whatever its compression and encoding."""

import codecs
import gzip
import io
import logging
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import IO, Any

from ..errors import PanDetectorError

log = logging.getLogger(__name__)
# What reading a cut or corrupt gzip file raises.
DAMAGED = (EOFError, zlib.error, gzip.BadGzipFile)
_SAMPLE = 1 << 16
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_BINARY = {b"PK\x03\x04": "a ZIP or Excel file", b"%PDF": "a PDF", b"PAR1": "a Parquet file", b"\xfd7zXZ": "an xz file"}


def _mend(error: UnicodeError) -> tuple[str, int]:
    """Keep lone surrogates, and read any byte that is not UTF-8 as Windows-1252."""
    assert isinstance(error, UnicodeDecodeError)
    try:
        return codecs.lookup_error("surrogatepass")(error)  # type: ignore[return-value]
    except UnicodeDecodeError:
        if not error.encoding.startswith("utf-8"):
            return "\ufffd", error.end
        byte = error.object[error.start : error.start + 1]
        return byte.decode("cp1252", "ignore") or byte.decode("latin-1"), error.start + 1


codecs.register_error("pan-detector", _mend)


@cache
def _warn_not_utf8(name: str) -> None:
    log.warning("%s is not UTF-8; reading it as Windows-1252", name)


def _encoding(sample: bytes, name: str) -> str:
    for mark, kind in _BINARY.items():
        if sample.startswith(mark):
            raise PanDetectorError(f"{name}: this is {kind}; unpack it, or save it as JSONL, CSV or plain text")
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a NUL beside each of the first characters.
    start = sample[:8]
    for encoding, zeros, others in (("utf-16-le", start[1::2], start[::2]), ("utf-16-be", start[::2], start[1::2])):
        if len(start) >= 4 and not any(zeros) and all(others):
            return encoding
    try:
        codecs.getincrementaldecoder("utf-8")("surrogatepass").decode(sample)
    except UnicodeDecodeError:
        _warn_not_utf8(name)
    return "utf-8-sig"


@contextmanager
def open_text(path: Path, name: str) -> Iterator[tuple[IO[str], str]]:
    """Yield the stream and a sample of its start. Lines end at \\n, or at \\r in a file that has no \\n."""
    with ExitStack() as stack:
        try:
            binary: Any = stack.enter_context(path.open("rb"))
            if binary.peek(2).startswith(b"\x1f\x8b"):
                binary = stack.enter_context(gzip.open(binary))
            start = binary.read1(_SAMPLE)
            binary.seek(0)
        except DAMAGED as error:
            raise PanDetectorError(f"{name}: the gzip data is damaged: {error}") from None
        except OSError as error:
            raise PanDetectorError(f"{name}: {error.strerror}") from None
        encoding = _encoding(start, name)
        sample = start.decode(encoding, "pan-detector")
        newline = "\r" if "\r" in sample and "\n" not in sample else "\n"
        yield io.TextIOWrapper(binary, encoding, "pan-detector", newline), sample


def read_text(path: Path, name: str, limit: int) -> str:
    with open_text(path, name) as (stream, _):
        try:
            text = stream.read(limit + 1)
        except DAMAGED as error:
            raise PanDetectorError(f"{name}: the gzip data is damaged: {error}") from None
    if len(text) > limit:
        raise PanDetectorError(f"{name}: longer than the limit of {limit // 1_000_000} MB")
    return text
