"""How a web page's style sheets and attributes make its text look."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

import cssselect2
import tinycss2
from tinycss2.color4 import Color, parse_color

from .linked import Linked
from .look import Look, colour_of
from .units import points

_OTHER_MEDIA = re.compile(r"(?i)^\W*print\W*$|max-width|prefers-|forced-colors")  # than a wide screen
_NO_BACKGROUND = re.compile(r"|none|transparent|inherit|initial|unset")
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:50|100)%\)")
_SHRUNK = re.compile(r"scale[xy]?\(0[,)]")
_FONT_SIZE = re.compile(r"(?:^| )([\d.]+[a-z%]+|0)[ /]")
_ALIASES = {
    "-webkit-text-fill-color": "color",
    "background": "background-color",
    "clip-path": "clip",
    "max-height": "height",
    "max-width": "width",
}
_INHERITED = "visibility", "white-space"  # colour and size are handed down by the look
_OFF_SCREEN = -700  # points


def _declarations(source: Any) -> list[tuple[bool, str, str]]:
    found = (item for item in tinycss2.parse_blocks_contents(source, skip_comments=True) if item.type == "declaration")
    return [(item.important, item.lower_name, tinycss2.serialize(item.value).strip().lower()) for item in found]


def _rules(source: Any) -> Iterator[Any]:
    for rule in tinycss2.parse_stylesheet(source, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer", "supports") and rule.content:
            yield from () if _OTHER_MEDIA.search(tinycss2.serialize(rule.prelude)) else _rules(rule.content)


def _sheet(element: Any, linked: Linked) -> str:
    if _OTHER_MEDIA.search(element.get("media", "")):
        return ""
    return element.text or linked(unquote(element.get("href", ""))).decode("utf-8-sig", "replace")


def styles(root: Any, linked: Linked) -> dict[Any, dict[str, str]]:
    """The declarations that win the cascade, for each element."""
    matcher = cssselect2.Matcher()
    for sheet in root.xpath("//style | //link[@rel = 'stylesheet']"):
        for rule in _rules(_sheet(sheet, linked)):
            with suppress(cssselect2.SelectorError):
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, _declarations(rule.content))
    found: dict[Any, dict[str, str]] = {}
    for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
        element = wrapper.etree_element
        matched = [item for _, _, pseudo, items in matcher.match(wrapper) if not pseudo for item in items]
        matched += _declarations(element.get("style", ""))
        style = {name: value for name, value in found.get(element.getparent(), {}).items() if name in _INHERITED}
        if element.tag in ("pre", "textarea"):
            style["white-space"] = "pre"
        if "hidden" in element.attrib:
            style["display"] = "none"
        for _, name, value in sorted(matched, key=lambda item: item[0]):
            if name == "font" and (size := _FONT_SIZE.search(value)):
                name, value = "font-size", size[1]
            style[_ALIASES.get(name, name)] = value
        found[element] = style
    return found


def _rgba(value: str) -> tuple[tuple[float, ...] | None, float]:
    found = parse_color(value)
    if not isinstance(found, Color) or found.space not in ("srgb", "hsl", "hwb"):
        return None, 1
    return tuple(level or 0 for level in found.to("srgb").coordinates), found.alpha


def _is_hidden(style: dict[str, str]) -> bool:
    def length(name: str) -> float:
        found = points(style.get(name, ""))
        return 100 if found is None else found

    return bool(
        style.get("display") == "none"
        or style.get("mso-hide") == "all"
        or length("opacity") < 0.1
        or min(map(length, ("left", "top", "right", "margin-left", "text-indent"))) < _OFF_SCREEN
        or (style.get("overflow") in ("hidden", "clip") and min(length("height"), length("width")) <= 1)
        or _CLIPPED.match(style.get("clip", ""))
        or _SHRUNK.match(style.get("transform", ""))
    )


def look_of(element: Any, style: dict[str, str], outer: Look) -> Look:
    look = replace(
        outer,
        colour=colour_of(element.get("color") or element.get("text")) or outer.colour,
        background=colour_of(element.get("bgcolor")) or outer.background,
        is_hidden=outer.is_hidden or _is_hidden(style),
    )
    if style.get("color", "inherit") not in ("inherit", "currentcolor"):
        colour, alpha = _rgba(style["color"])
        look = replace(look, colour=colour, opacity=1 if "text" in style.get("background-clip", "") else alpha)
    if style.get("visibility") in ("hidden", "collapse"):
        look = replace(look, opacity=0)
    elif style.get("visibility") == "visible" and "color" not in style:
        look = replace(look, opacity=1)
    if not _NO_BACKGROUND.fullmatch(style.get("background-color", "")):
        colour, alpha = _rgba(style["background-color"])
        look = replace(look, background=colour if alpha == 1 else None) if alpha else look
    if style.get("background-image", "none") != "none" or element.get("background"):
        look = replace(look, background=None)
    if "font-size" in style:
        size = points(style["font-size"], 0.75, outer.size)
        look = replace(look, size=Look.size if size is None else size)
    return look
