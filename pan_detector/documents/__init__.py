"""The text that a reader sees in plain text, a web page, or a Word, OpenDocument, PDF, RTF or LaTeX file."""

import email
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from ..errors import PanDetectorError
from ..files.source import Source
from ..text import placeholders
from . import blocks, html, odt, rtf, tex, word
from .archive import Archive
from .flow import Tally
from .limits import Unreadable, check_length, check_size
from .linked import Linked, beside
from .package import Package

__all__ = ["SUFFIXES", "naming", "read", "read_any"]

SUFFIXES = (".txt", ".md", ".html", ".htm", ".docx", ".dotx", ".odt", ".pdf", ".rtf", ".tex")
_WRONG_TYPE = f"this type of file cannot be read; save it as one of {', '.join(SUFFIXES)}"
# These formats are known by their first bytes, since files are often saved or renamed with the wrong suffix.
_SIGNATURES = {b"PK\x03\x04": ".docx", b"%PDF-": ".pdf", b"{\\rtf": ".rtf"}
_NAMES = {".docx": "a Word document", ".dotx": "a Word template", ".odt": "OpenDocument text", ".rtf": "RTF"}
_OLE = b"\xd0\xcf\x11\xe0"
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1a]")
_MAIL_SUFFIXES = ".eml", ".emlx", ".mbox", ".mht", ".mhtml"
_MIME = re.compile(rb"(?i)(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:mime-version|content-transfer-encoding):")


def _format(data: bytes) -> str | None:
    return next((suffix for signature, suffix in _SIGNATURES.items() if data.startswith(signature)), None)


def _binary(data: bytes, suffix: str, tally: Tally) -> str:
    if suffix == ".pdf":
        from . import pdf

        return pdf.read(data, tally)
    if suffix == ".rtf":
        return rtf.read(data, tally)
    package = Package(data, tally)
    return odt.read(package, tally) if "content.xml" in package.members else word.read(package, tally, _embedded)


def _embedded(data: bytes, tally: Tally) -> str:
    """The text of a file that Word shows as a part of its own."""
    if suffix := _format(data):
        return _binary(data, suffix, tally)
    files: dict[str, bytes] = {}
    if _MIME.match(data):  # a web page with its pictures
        parts: list[Any] = list(email.message_from_bytes(data).walk())
        files = {str(part["Content-Location"]): part.get_payload(decode=True) for part in parts}
        data = next(part.get_payload(decode=True) for part in parts if part.get_content_maintype() == "text")
    text = str(from_bytes(data, threshold=2).best() or "")
    if "<pkg:package" in text[:1000] or "<w:wordDocument" in text[:1000]:
        raise Unreadable("it embeds a document as XML; open it in Word and save it again")
    if re.search(r"(?i)<(?:html|body|p|div|br|span|table)\b", text):
        return html.read(text, tally, lambda name: files.get(name) or b"")
    return text


def _text(source: Source, suffix: str | None, tally: Tally, linked: Linked) -> str:
    """`suffix` is None where the name says nothing of the format."""
    with source.open() as file:
        check_size(file.seek(0, os.SEEK_END))
        file.seek(0)
        data = file.read()
    if not data:
        raise Unreadable("the file is empty")
    if data.startswith(_OLE):
        raise Unreadable("this file has a password, or is in Word's old format; save it as .docx without a password")
    if found := _format(data):
        return _binary(data, found, tally)
    if suffix == ".pdf":  # it may start with other bytes
        return _binary(data, suffix, tally)
    if suffix in _NAMES:
        raise Unreadable(f"this is not {_NAMES[suffix]}, though its name says so")
    if _MIME.match(data[:100_000]):
        raise Unreadable("this is an e-mail or a web archive; save its text, or its attachment, by itself")
    text = source.text().rstrip("\0")
    sample = text[:10_000].encode(errors="replace")
    if len(_CONTROL.findall(sample)) > max(len(text[:10_000]) / 50, 1):  # more than a stray one
        raise Unreadable("this is not text, though its name says so" if suffix else _WRONG_TYPE)
    if suffix == ".tex":
        return tex.read(text, tally, linked)
    return html.read(text, tally, linked) if suffix in (".html", ".htm") else text


def _read(source: Source, suffix: str | None, beside: Callable[[Tally], Linked]) -> str:
    tally = Tally()
    text = _text(source, suffix, tally, beside(tally)).replace("\r\n", "\n").replace("\r", "\n")
    check_length(len(text))
    hidden = tally.placeholder()
    if not placeholders.PATTERN.sub("", text).strip():
        if text.strip():
            raise Unreadable("the file has no text but in pictures, as a scan has; run text recognition (OCR) on it")
        raise Unreadable("the file has no text" + " that a reader can see" * bool(hidden))
    return blocks.joined([text, hidden]) if hidden else text


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Whatever goes wrong in reading a file becomes a `PanDetectorError` with its name."""
    try:
        yield
    except PanDetectorError:
        raise
    except Unreadable as error:
        raise PanDetectorError(f"{name}: {error}") from None
    except PermissionError as error:
        raise PanDetectorError(f"{name}: no permission to read it") from error
    except Exception as error:  # each library has its own errors for a bad file, and lets others through
        raise PanDetectorError(f"{name}: the file is damaged; save it again, or ask for a new copy") from error


def read(path: Path, archive: Archive | None = None) -> str:
    """The document's paragraphs, with blank lines between them. Safe to call from several threads.

    Headings, quotations, tables and code are written as in Markdown. Hidden text and pictures of text are told by the
    paragraphs of `text.placeholders`. A file that cannot be read, or that has no text, raises `PanDetectorError` with
    the message `PATH: CAUSE`. With an `archive`, the path is one of its members.
    """
    with naming(str(path)):
        if not archive and not path.is_file():
            raise Unreadable("this is not a file" if path.exists() else "no such file")
        if path.suffix.lower() not in SUFFIXES:
            raise Unreadable(_WRONG_TYPE)
        source = Source.of(archive.read(path), str(path)) if archive else Source.at(path)
        return _read(source, path.suffix.lower(), partial(archive.beside if archive else beside, path))


def read_any(path: Path) -> str:
    """As `read`, but also a pipe, `-`, or plain text with any other suffix."""
    suffix = path.suffix.lower()
    if path.is_file() and suffix not in SUFFIXES:
        with naming(str(path)), path.open("rb") as file:
            start = file.read(100_000)
            if suffix in _MAIL_SUFFIXES or start.startswith((*_SIGNATURES, _OLE)) or _MIME.match(start):
                raise Unreadable(_WRONG_TYPE)
    source = Source.at(path)
    with naming(source.name):
        return _read(source, suffix if suffix in SUFFIXES else None, partial(beside, path))
