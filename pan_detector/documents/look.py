"""Whether a reader can see a run of text."""

from dataclasses import dataclass

from tinycss2.color3 import RGBA, parse_color

Colour = tuple[float, ...]  # red, green and blue, from 0 to 1
BLACK, WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
SMALLEST_TYPE = 4  # points
LEAST_CONTRAST = 0.1  # in any one of red, green and blue


def colour_of(name: str | None) -> Colour | None:
    """From CSS's notation, or from six hex digits alone."""
    found = parse_color(name or "") or parse_color(f"#{name}")
    return found[:3] if isinstance(found, RGBA) else None


@dataclass(frozen=True)
class Look:
    """A colour of None is automatic, and a background of None is a picture or unknown. Either leaves text visible."""

    colour: Colour | None = None
    background: Colour | None = WHITE
    size: float = 12
    opacity: float = 1
    is_hidden: bool = False

    @property
    def takes_room(self) -> bool:
        return not self.is_hidden and self.size >= SMALLEST_TYPE

    @property
    def is_visible(self) -> bool:
        contrast = 1.0
        if self.colour and self.background:
            contrast = max(abs(a - b) for a, b in zip(self.colour, self.background, strict=True))
        return self.takes_room and contrast * self.opacity >= LEAST_CONTRAST
