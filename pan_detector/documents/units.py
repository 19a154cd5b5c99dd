"""Lengths, as CSS, OpenDocument and Word write them."""

import re

_LENGTH = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*([a-z%]*)\s*")
_POINTS = {"pt": 1, "px": 0.75, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "rem": 12}


def points(length: str, bare: float = 1, em: float = 12) -> float | None:
    """`bare` is the points that a number without a unit counts in, and `em` is the size of the type around it."""
    found = _LENGTH.fullmatch(length)
    unit = found and {**_POINTS, "": bare, "em": em, "%": em / 100}.get(found[2])
    return None if found is None or unit is None else float(found[1]) * unit
