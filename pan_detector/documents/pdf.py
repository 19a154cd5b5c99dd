"""The text that a PDF's pages show."""

import math
import threading
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

import pypdfium2
import regex
from pypdfium2 import raw

from ..text import placeholders
from . import columns, pdf_annotations, pdf_text
from .flow import Tally
from .gibberish import is_gibberish
from .limits import LARGEST_UNPACKED, MOST_PAGES, Unreadable, check_unpacked
from .pages import Block, Line, paragraphs
from .pdf_sight import Sight
from .pdf_text import Box, Piece

_PDFIUM = threading.Lock()  # it is not thread-safe, even for different documents
_STREAM = regex.compile(rb"(?<!end)stream\r?\n")
_CHUNK = 1 << 14
_WORD_LENGTH = 5  # characters
_LONGEST_WATERMARK = 12  # words


def _check_streams(data: bytes) -> None:
    """pdfium unpacks without a limit. Pictures have a limit of their own, in pixels."""
    size = 0
    starts = [found.end() for found in _STREAM.finditer(data)]
    for start, end in zip(starts, [*starts[1:], len(data)], strict=False):
        if not regex.search(rb"/Subtype\s*/Image", data[max(start - 500, 0) : start].rpartition(b" obj")[2]):
            stream = zlib.decompressobj()
            with suppress(zlib.error):
                for i in range(start, end, _CHUNK):
                    if not stream.eof and size <= LARGEST_UNPACKED:
                        size += len(stream.decompress(data[i : i + _CHUNK]))
    check_unpacked(size)


def _turned(box: Box, angle: int) -> Box:
    """Left, top, right and bottom, for one who reads text of that angle."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    corners = [(x * cos + y * sin, x * sin - y * cos) for x in box[::2] for y in box[1::2]]
    across, down = zip(*corners, strict=True)
    return min(across), min(down), max(across), max(down)


def _lines(pieces: list[Piece], page: Box, number: int) -> Iterator[Line]:
    """Of pieces that have the same angle."""
    angle = pieces[0].paint.angle
    left, top, right, bottom = _turned(page, angle)
    words: list[columns.Word] = []
    for piece in pieces:
        start, high, end, low = _turned(piece.box, angle)
        down = _turned(piece.origin * 2, angle)[1] - top
        word = columns.Word(piece.text, start - left, end - left, down, low - high)
        if not piece.starts_word and words and columns.are_near(words[-1], word):
            last = words.pop()
            word = replace(last, text=last.text + word.text, left=min(last.left, word.left), right=word.right)
        words.append(word)
    for line in columns.lines(words):
        yield Line(
            line.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", ""),
            page=number,
            left=line.left,
            right=line.right,
            first_word=line.first_word,
            down=line.down,
            height=line.height,
            is_at_edge=not 0.15 < line.down / (bottom - top) < 0.85,
            column=int(line.left > 0.45 * (right - left)),
        )


def _garbled_fonts(pieces: list[Piece]) -> set[int]:
    """Only long stretches in one font count, since a formula's signs look like gibberish too."""
    stretches: dict[int, list[list[Piece]]] = defaultdict(list)
    for last, piece in zip([None, *pieces], pieces, strict=False):
        if not last or last.paint.font != piece.paint.font:
            stretches[piece.paint.font].append([])
        stretches[piece.paint.font][-1].append(piece)
    found = set()
    for font, parts in stretches.items():
        long = [piece for part in parts if sum(len(piece.text) for piece in part) >= 40 for piece in part]
        text = "".join(" " * piece.starts_word + piece.text for piece in long)
        if is_gibberish(text, 2 * sum(piece.is_guessed for piece in long) > len(long)):
            found.add(font)
    return found


class _Reader:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.lines: list[Line] = []
        self.blocks: list[Block] = []
        self.fields: set[str] = set()
        self.readable = self.garbled = 0  # characters

    def add(self, page: Any, number: int) -> None:
        self.blocks += (Block(number, *found) for found in pdf_annotations.texts(page, self.tally, self.fields))
        pieces = pdf_text.pieces(page)
        self.tally.count("".join(piece.text for piece in pieces))
        seen, unread = Sight(page).seen(pieces)
        garbled = _garbled_fonts([piece for piece, is_seen in zip(pieces, seen, strict=True) if is_seen])
        by_angle: dict[int, list[Piece]] = defaultdict(list)
        lost, is_spaced = 0, False
        for piece, is_seen in zip(pieces, seen, strict=True):
            is_spaced |= piece.starts_word
            self.tally.hidden += " " * piece.starts_word, " " if is_seen else piece.text
            if not is_seen:
                is_spaced |= piece.paint.look.takes_room
            elif piece.paint.font in garbled:
                lost += len(piece.text)
            else:
                by_angle[piece.paint.angle].append(replace(piece, starts_word=is_spaced))
                self.readable += len(piece.text)
                is_spaced = False
        for angle, found in sorted(by_angle.items(), key=lambda item: -len(item[1])):
            if angle % 90 == 0 or len(found) > _LONGEST_WATERMARK:
                self.lines += _lines(found, page.get_bbox(), number)
        self.garbled += lost
        if unread := unread + lost // _WORD_LENGTH:
            self.blocks.append(Block(number, math.inf, placeholders.picture(unread)))


def _open(data: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("this PDF is encrypted; save it without a password") from None
        raise Unreadable("the file is damaged, or is not a PDF") from None


def read(data: bytes, tally: Tally) -> str:
    _check_streams(data)
    reader = _Reader(tally)
    with _PDFIUM, closing(_open(data)) as document:
        if len(document) > MOST_PAGES:
            raise Unreadable(f"it has more than the limit of {MOST_PAGES:,} pages")
        if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
            raise Unreadable("this PDF is a dynamic (XFA) form; print it to a new PDF")
        if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
            document.init_forms()
        for number in range(len(document)):
            with closing(document[number]) as page:
                reader.add(page, number)
    if 3 * reader.garbled > reader.readable:
        raise Unreadable("this PDF's fonts do not give readable text; export it again, or run text recognition (OCR)")
    return paragraphs(reader.lines, reader.blocks)
