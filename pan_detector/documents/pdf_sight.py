"""What a reader sees of a PDF's page, found by drawing it with and without its text."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from . import pictures
from .look import LEAST_CONTRAST, SMALLEST_TYPE
from .pdf_text import Box, Piece

_PIXELS, _MOST_PIXELS = 1_500_000, 16_000_000
_SMALL_PAGE = 600  # points; a smaller one is enlarged for reading, and its type with it
_MARK = 255 * LEAST_CONTRAST / 2  # a thin stroke does not reach its full colour
_FEW_WORDS = 30
_MANY_SEGMENTS = 1000  # letters may have been turned into outlines


def _area(box: Box) -> float:
    return float((box[2] - box[0]) * (box[3] - box[1]))


class Sight:
    """It takes the text off the page for good."""

    def __init__(self, page: Any) -> None:
        self.page_box: Box = page.get_bbox()
        area = max(_area(self.page_box), 1)
        self.scale = min(max(math.sqrt(_PIXELS / area), 1.5), math.sqrt(_MOST_PIXELS / area))
        self.zoom = max(_SMALL_PAGE / max(*page.get_size(), 1), 1)
        objects = list(page.get_objects())
        images = [item for item in objects if item.type == raw.FPDF_PAGEOBJ_IMAGE]
        huge = [image for image in images if math.prod(image.get_px_size()) > pictures.MOST_PIXELS]
        self.is_covered = sum(_area(image.get_bounds()) for image in images) > 0.6 * area
        drawn = self._drawn(page, huge)
        self.bare = self._drawn(page, [item for item in objects if item.type == raw.FPDF_PAGEOBJ_TEXT])
        self.marks = np.maximum(drawn, self.bare) - np.minimum(drawn, self.bare) > _MARK
        paths = [item for item in objects if item.type == raw.FPDF_PAGEOBJ_PATH]
        has_shapes = images or sum(raw.FPDFPath_CountSegments(path.raw) for path in paths) > _MANY_SEGMENTS
        self.pictured = pictures.words_in(self.bare[..., 1]) if has_shapes else 0
        self.pictured += len(huge) * pictures.WORDS_ON_A_PAGE

    def _drawn(self, page: Any, without: list[Any]) -> NDArray[np.uint8]:
        for item in without:
            raw.FPDFPageObj_SetIsActive(item.raw, False)
        bitmap = page.render(self.scale, draw_annots=False, may_draw_forms=False, rev_byteorder=True)
        pixels = np.array(bitmap.to_numpy()[..., :3])
        bitmap.close()
        return pixels

    def _at(self, box: Box, margin: float = 0) -> tuple[slice, slice]:
        def span(start: float, end: float) -> slice:
            first, last = (start - margin) * self.scale, (end + margin) * self.scale
            return slice(max(math.floor(first), 0), max(math.ceil(last), 0))

        left, _, _, top = self.page_box
        return span(top - box[3], top - box[1]), span(box[0] - left, box[2] - left)

    def _is_legible(self, piece: Piece) -> bool:
        return piece.paint.look.size * self.zoom >= SMALLEST_TYPE and self.bare[self._at(piece.box)].size > 0

    def _is_painted(self, piece: Piece) -> bool:
        """The marks in its box may be those of other text, so its colour must stand out too."""
        place = self._at(piece.box, 0.5)
        behind = self.bare[place].reshape(-1, 3)
        background = np.sort(behind[::5], axis=0)[len(behind) // 10] / 255
        look = replace(piece.paint.look, background=tuple(background.tolist()), size=SMALLEST_TYPE)
        return look.is_visible and bool(self.marks[place].any())

    def seen(self, pieces: list[Piece]) -> tuple[list[bool], int]:
        """Whether each piece is seen, and about how many words the page shows that are not among them.

        The text that OCR lays over or under a scan leaves no mark, but the scan shows its words.
        """
        legible = [self._is_legible(piece) for piece in pieces]
        painted = [is_legible and self._is_painted(piece) for piece, is_legible in zip(pieces, legible, strict=True)]
        is_scan = self.is_covered and sum(painted) < _FEW_WORDS
        layer = {
            i
            for i, piece in enumerate(pieces)
            if legible[i] and not painted[i]
            if is_scan or (self.pictured and np.ptp(self.bare[self._at(piece.box, 6)][..., 1]) > 4 * _MARK)
        }
        words = sum(pieces[i].starts_word for i in layer)
        if not is_scan and words > 3 * self.pictured:
            layer, words = set(), 0
        unread = self.pictured - words if self.pictured > 2 * words + 20 or not words else 0
        if is_scan and not words and not unread and pictures.is_written_paper(self.bare[..., 1]):
            unread = pictures.WORDS_ON_A_PAGE
        return [is_painted or i in layer for i, is_painted in enumerate(painted)], unread
