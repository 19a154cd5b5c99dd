"""How Word's styles and direct formatting make text look."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from . import blocks
from .flow import Form
from .look import WHITE, Look, colour_of
from .units import points

_OFF = "0", "false", "off"
_WHITE_IN_THEMES = "bg1", "lt1", "background1", "light1"


def is_on(flag: Any) -> bool:
    return flag is not None and flag.get("val") not in _OFF


def value(element: Any, path: str) -> str:
    return str(element.xpath(f"string({path}/@val)"))


def _merged(properties: Iterable[Any]) -> dict[str, Any]:
    """Each setting by its name. Later ones win."""
    return {setting.tag: setting for found in properties if found is not None for setting in found}


def shaded(look: Look, shading: Any) -> Look:
    if shading is None or shading.get("val") == "nil":
        return look
    if shading.get("val", "clear") == "clear":
        return replace(look, background=colour_of(shading.get("fill")) or look.background)
    return replace(look, background=colour_of(shading.get("color")) if shading.get("val") == "solid" else None)


def filled(look: Look, shape: Any) -> Look:
    """Inside a shape of DrawingML, or of the older VML."""
    if shape.get("filled") in ("f", "false") or shape.find("spPr/noFill") is not None:
        others = shape.xpath("ancestor::p[1]//*[self::wsp or self::pic or self::group]")
        return replace(look, background=None) if len(others) > 1 else look
    if shape.find("spPr") is None:
        return replace(look, background=colour_of(shape.get("fillcolor", "white").partition(" ")[0]))
    fills = shape.xpath("spPr/solidFill/* | spPr/gradFill | spPr/blipFill | spPr/pattFill | style/fillRef[@idx > 0]/*")
    if not fills:
        return look
    name = "" if len(fills[0]) else fills[0].get("val")  # its children would alter the colour
    return replace(look, background=WHITE if name in _WHITE_IN_THEMES else colour_of(name))


class Styles:
    def __init__(self, root: Any) -> None:
        self._styles = {style.get("styleId"): style for style in root.iter("style")}
        self._normal = root.xpath("string(style[@type='paragraph'][@default='1' or @default='true']/@styleId)")
        self._defaults = root.find("docDefaults/rPrDefault/rPr")
        self._chains: dict[str, list[Any]] = {}

    def _chain(self, name: str) -> list[Any]:
        """A style, after those that it is based on."""
        if name not in self._chains:
            self._chains[name] = []  # in case it is based on itself
            if (style := self._styles.get(name)) is not None:
                self._chains[name] = [*self._chain(value(style, "basedOn")), style]
        return self._chains[name]

    def paragraph(self, element: Any, look: Look) -> tuple[Form, Look, list[Any]]:
        """Its form, its background, and the styles that its runs inherit."""
        styles = self._chain(value(element, "pPr/pStyle")) or self._chain(self._normal)
        shading = _merged(owner.find("pPr") for owner in (*styles, element)).get("shd")
        margin = element.xpath("string(pPr/ind[not(@hanging)]/@*[name() = 'left' or name() = 'start'])")
        is_item = value(element, "pPr/numPr/numId") not in ("", "0")
        form = blocks.form_of(value(styles[-1], "name") if styles else "", is_item, points(margin, 1 / 20) or 0)
        return form, shaded(look, shading), styles

    def run(self, element: Any, look: Look, inherited: list[Any]) -> Look:
        style = element.find("rPr/rStyle")
        owners = *inherited, *self._chain("" if style is None else style.get("val")), element
        settings = _merged([self._defaults, *(owner.find("rPr") for owner in owners)])
        values = {name: setting.get("val", "") for name, setting in settings.items()}
        look = shaded(look, settings.get("shd"))
        colour, opacity = colour_of(values.get("color")), 1.0
        if "color" in settings and settings["color"].get("themeColor") in _WHITE_IN_THEMES:
            colour = colour if settings["color"].get("themeShade") else WHITE
        if "textFill" in settings:
            transparency = float(value(settings["textFill"], "solidFill/*/alpha") or 0) / 100_000
            opacity = 0 if settings["textFill"].find("noFill") is not None else 1 - transparency
        if settings.get("textOutline") is not None and settings["textOutline"].find("solidFill") is not None:
            colour, opacity = None, 1
        width = min(float(values.get("w", "").rstrip("%") or 100) / 100, 1)
        return Look(
            colour=colour,
            background=colour_of(values.get("highlight")) or look.background,
            size=(points(values.get("sz", ""), 1 / 2) or look.size) * width,
            opacity=opacity,
            is_hidden=look.is_hidden or is_on(settings.get("vanish")),
        )

    def table(self, element: Any, look: Look) -> Look:
        """A table's style may shade any of its rows and columns."""
        styles = self._chain(value(element, "tblPr/tblStyle"))
        if any(shaded(look, shading) != look for style in styles for shading in style.iter("shd")):
            look = replace(look, background=None)
        return shaded(look, element.find("tblPr/shd"))
