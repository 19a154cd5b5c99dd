"""What was typed onto a PDF's page: in a form's fields, in free boxes, or as a reviewer's comments."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

from pypdfium2 import raw

from . import blocks
from .flow import Tally
from .look import SMALLEST_TYPE, WHITE, Look

_UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_NO_COMMENTS = raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP  # a pop-up repeats its parent


def _string(get: Callable[..., int], *arguments: Any) -> str:
    buffer = (ctypes.c_ushort * (get(*arguments, None, 0) // 2))()
    get(*arguments, buffer, ctypes.sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0").replace("\r\n", "\n").replace("\r", "\n")


def _entry(annotation: Any, key: bytes) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, annotation, key)


def _field(form: Any, annotation: Any) -> tuple[str, bool]:
    """A text field's value, and whether its type can be seen. Settings under `MK` may give it a background."""
    if not form:
        return _entry(annotation, b"V") if _entry(annotation, b"FT") == "Tx" else "", True
    if raw.FPDFAnnot_GetFormFieldType(form, annotation) != raw.FPDF_FORMFIELD_TEXTFIELD:
        return "", True
    size, levels = ctypes.c_float(), [ctypes.c_uint() for _ in range(3)]
    raw.FPDFAnnot_GetFontSize(form, annotation, size)  # 0 is automatic
    raw.FPDFAnnot_GetFontColor(form, annotation, *levels)
    background = None if raw.FPDFAnnot_HasKey(annotation, b"MK") else WHITE
    look = Look(tuple(level.value / 255 for level in levels), background, size.value or Look.size)
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation), look.is_visible


def _text(page: Any, annotation: Any, tally: Tally) -> tuple[float, str]:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, box)
    left, bottom, right, top = page.get_bbox()
    low, high = sorted((box.bottom, box.top))
    start, end = sorted((box.left, box.right))
    is_shown = min(min(end, right) - max(start, left), min(high, top) - max(low, bottom)) >= SMALLEST_TYPE
    is_shown &= not raw.FPDFAnnot_GetFlags(annotation) & _UNSHOWN
    kind, intent = raw.FPDFAnnot_GetSubtype(annotation), _entry(annotation, b"IT").lower()
    text = "" if kind in _NO_COMMENTS else _entry(annotation, b"Contents")
    if kind == raw.FPDF_ANNOT_WIDGET:
        text, is_legible = _field(page.formenv and page.formenv.raw, annotation)
        is_shown &= is_legible
    elif kind != raw.FPDF_ANNOT_FREETEXT or intent == "freetextcallout":
        is_shown = False
    elif intent != "freetexttypewriter":  # an answer or a reviewer's remark; as a quotation it accuses nobody
        text = blocks.quotation(text)
    tally.count(text)
    if not is_shown:
        tally.hide(text)
    return top - high, text if is_shown else ""


def texts(page: Any, tally: Tally, known: set[str]) -> Iterator[tuple[float, str]]:
    """Each with its distance from the page's top. A field may be shown in several places, so `known` ones are not."""
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, index)
        try:
            down, text = _text(page, annotation, tally)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)
        if text not in known:
            known.add(text)
            yield down, text
