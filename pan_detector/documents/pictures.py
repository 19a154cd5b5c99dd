"""About how many words a picture shows. Lines of text are found by their shape, and are not read."""

import io
import re

import numpy as np
from numpy.typing import NDArray

WORDS_ON_A_PAGE = 250
MOST_PIXELS = 80_000_000
_LONGEST_SIDE = 2000  # pixels
_FEWEST_WORDS = 30  # a logo or a chart's labels have fewer
_INK = 20  # levels of grey between ink and its surroundings
_SHORTEST_LINE = 16  # heights of a letter
_STROKES = 7  # that a row of pixels crosses in a word
_STORED_WORD = re.compile(rb"[a-z]{2},? (?=[a-z]+ [a-z])")


def _words_in_rows(ink: NDArray[np.bool_]) -> float:
    """Smeared sideways, a line of text becomes a long, thin blob that many strokes cross."""
    from scipy import ndimage

    heights = [rows.stop - rows.start for rows, _ in ndimage.find_objects(ndimage.label(ink, np.ones((3, 3)))[0])]
    letters = [height for height in heights if height >= 4]
    if len(letters) < _FEWEST_WORDS:
        return 0
    letter = float(np.median(letters))
    smeared = ndimage.maximum_filter1d(ink, round(2.8 * letter), axis=1)
    blobs, count = ndimage.label(ndimage.grey_opening(smeared, (1, round(8 * letter))))  # without tails that touch
    if not count:
        return 0
    widths = np.array([columns.stop - columns.start for _, columns in ndimage.find_objects(blobs)])
    areas = np.bincount(blobs.ravel(), minlength=count + 1)[1:]
    strokes = np.bincount(blobs[:, 1:][ink[:, 1:] & ~ink[:, :-1]], minlength=count + 1)[1:]
    is_thin = (areas > 0.6 * letter * widths) & (areas < 2.5 * letter * widths)
    is_line = is_thin & (widths > _SHORTEST_LINE * letter) & (strokes * letter > 0.8 * areas)
    return float(strokes[is_line].sum() / (_STROKES * letter))


def words_in(grey: NDArray[np.uint8]) -> int:
    """Dark on light or light on dark, upright or on its side."""
    from scipy import ndimage

    levels = grey.astype(np.float32)
    relief = levels - ndimage.uniform_filter(levels, 31)
    relief *= np.sign((relief * relief * relief).sum())  # ink is rarer than paper, and further from the mean
    ink = (relief > _INK) & (relief > 0.4 * ndimage.maximum_filter(relief, 7))
    rules = (ndimage.grey_opening(ink, size) for size in ((1, 61), (61, 1)))
    ink &= ~np.logical_or(*rules)
    words = round(max(_words_in_rows(ink), _words_in_rows(ink.T)))
    return words if words >= _FEWEST_WORDS else 0


def is_written_paper(grey: NDArray[np.uint8]) -> bool:
    """Whether a page in which no lines were found is light, with a little ink, as handwriting is."""
    paper = float(np.median(grey[::4, ::4]))
    return paper > 150 and 0.003 < float(np.mean(grey < paper - 3 * _INK)) < 0.15


def words_in_file(data: bytes) -> int:
    """A drawing (EMF, WMF or SVG) has no pixels, but stores its words."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")) as image:
            image.draft("L", (_LONGEST_SIDE, _LONGEST_SIDE))
            if image.width * image.height > MOST_PIXELS:
                return WORDS_ON_A_PAGE
            shown = image.convert("LA")
    except Image.DecompressionBombError:
        return WORDS_ON_A_PAGE
    except (OSError, SyntaxError, ValueError):
        words = len(_STORED_WORD.findall(data.replace(b"\0", b"")))
        return words if words >= _FEWEST_WORDS else 0
    shown.thumbnail((_LONGEST_SIDE, 2 * _LONGEST_SIDE))
    paper = Image.new("L", shown.size, 255)
    paper.paste(shown, mask=shown)
    return words_in(np.asarray(paper))
