"""The characters of a PDF's page, with their places and paint."""

import ctypes
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from pypdfium2 import raw

from .look import Look

Box = tuple[float, float, float, float]  # left, bottom, right, top
_HYPHENS = "\x02", "\ufffe"  # pdfium writes a hyphen that ends a line as one of these
_FILLED = raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_CLIP
_UNPAINTED = raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP
_LEVEL = 15  # degrees


@dataclass(frozen=True)
class Paint:
    """How a text object is drawn. `angle` is in degrees, and a multiple of 90 for text that is only a little askew."""

    font: int
    look: Look
    angle: int


@dataclass
class Piece:
    """A word, or the part of it that one text object draws."""

    text: str
    paint: Paint
    box: Box
    origin: tuple[float, float]
    starts_word: bool
    is_guessed: bool


def _address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def _angle(characters: Any, index: int) -> tuple[int, float]:
    """With the factor by which the type is scaled."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(characters.raw, index, matrix)
    angle = math.degrees(math.atan2(matrix.b, matrix.a))
    square = 90 * round(angle / 90)
    return (square if abs(angle - square) < _LEVEL else round(angle)) % 360, math.hypot(matrix.c, matrix.d)


def _paint(characters: Any, index: int, drawn: Any) -> Paint:
    levels = [ctypes.c_uint(255) for _ in range(4)]
    mode = raw.FPDFTextObj_GetTextRenderMode(drawn)
    has_colour = mode in _FILLED and raw.FPDFText_GetFillColor(characters.raw, index, *levels)
    *colour, alpha = (level.value / 255 for level in levels)
    angle, scale = _angle(characters, index)
    size = abs(raw.FPDFText_GetFontSize(characters.raw, index)) * scale
    look = Look(tuple(colour) if has_colour else None, None, size, 0 if mode in _UNPAINTED else alpha)
    return Paint(_address(raw.FPDFTextObj_GetFont(drawn)), look, angle)


def _pieces(characters: Any) -> Iterator[Piece]:
    """Each is complete only when the next has come."""
    piece, last, paint, is_spaced = None, -1, Paint(0, Look(), 0), True
    x, y = ctypes.c_double(), ctypes.c_double()
    for index in range(characters.count_chars()):
        character = chr(raw.FPDFText_GetUnicode(characters.raw, index))
        if character in " \t\r\n\xa0":
            is_spaced = True
            continue
        drawn = raw.FPDFText_GetTextObject(characters.raw, index)
        if is_new := _address(drawn) != last:
            last, paint = _address(drawn), _paint(characters, index, drawn)
        is_hyphen = character in _HYPHENS and raw.FPDFText_IsHyphen(characters.raw, index)
        character = "-" if is_hyphen else character
        box = characters.get_charbox(index, loose=True)
        if piece and not is_spaced and not is_new:
            piece.text += character
            piece.box = (*map(min, piece.box[:2], box[:2]), *map(max, piece.box[2:], box[2:]))  # type: ignore[assignment]
        else:
            raw.FPDFText_GetCharOrigin(characters.raw, index, x, y)
            is_guessed = raw.FPDFText_HasUnicodeMapError(characters.raw, index) == 1
            yield (piece := Piece(character, paint, box, (x.value, y.value), is_spaced, is_guessed))
        is_spaced = is_hyphen


def _mend_sizes(found: list[Piece]) -> None:
    """A font of bitmaps states a size that says nothing of its letters' height."""
    tallest: dict[Paint, float] = defaultdict(float)
    for piece in found:
        tallest[piece.paint] = max(tallest[piece.paint], min(piece.box[2] - piece.box[0], piece.box[3] - piece.box[1]))
    for piece in found:
        if piece.paint.angle % 90 == 0 and (height := tallest[piece.paint]) > 3 * piece.paint.look.size:
            piece.paint = replace(piece.paint, look=replace(piece.paint.look, size=height))


def pieces(page: Any) -> list[Piece]:
    """pdfium finds the spaces between words only where the text is upright, so the page is turned to it."""
    page.set_rotation(0)
    with closing(page.get_textpage()) as characters:
        angles = Counter(_angle(characters, index)[0] for index in range(0, characters.count_chars(), 10))
    page.set_rotation(max((0, 90, 180, 270), key=lambda angle: angles[angle]))
    with closing(page.get_textpage()) as characters:
        found = list(_pieces(characters))
    page.set_rotation(0)
    _mend_sizes(found)
    return found
