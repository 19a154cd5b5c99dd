"""OpenDocument text, as it reads with every tracked change accepted."""

import base64
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from . import blocks
from .flow import Flow, Tally
from .limits import Unreadable
from .look import Look, colour_of
from .package import Package
from .units import points

_SPACES = re.compile(r"[ \t\r\n]+")
_CHARACTERS = {"tab": "\t", "line-break": "\n"}
_SHAPES = "frame", "custom-shape", "rect", "ellipse", "caption"
_NOT_TEXT = re.compile(r"desc|forms|ruby-text|number|script|event-listeners|.*-source|.*-decls|.*-template")
_MOST_SPACES = 100


def _rows(element: Any) -> Iterator[Any]:
    """Also those in a header or a group."""
    for child in element:
        yield from [child] if child.tag == "table-row" else _rows(child)


def _background(look: Look, settings: Any) -> Look:
    fill = settings.get("fill")
    if fill not in (None, "none", "solid") or settings.xpath("background-image[@href or *]"):
        return replace(look, background=None)
    colour = settings.get("fill-color") if fill == "solid" else settings.get("background-color")
    return replace(look, background=colour_of(colour) or look.background)


def _styled(look: Look, settings: Any) -> Look:
    """With one of a style's groups of settings applied."""
    size = points(settings.get("font-size", ""), em=look.size)
    colour = colour_of(settings.get("color")) or look.colour
    opacity = points(settings.get("opacity", ""), em=1) if settings.tag == "text-properties" else None
    if settings.get("use-window-font-color") == "true":  # LibreOffice writes an opacity of 0 with it
        colour, opacity = None, 1
    return replace(
        _background(look, settings),
        colour=colour,
        opacity=look.opacity if opacity is None else opacity,
        size=look.size if size is None else size,
    )


class _Reader:
    def __init__(self, package: Package, tally: Tally, content: Any, shared: Any) -> None:
        self.package, self.tally = package, tally
        styles = shared.xpath("styles/style | styles/default-style") + content.xpath("automatic-styles/style")
        self.styles = {(style.get("family"), style.get("name")): style for style in styles}
        self.controls = {control.get("id"): control for control in content.xpath("body/text/forms/form//*")}
        self.pictures: set[str] = set()

    def chain(self, family: str, name: str | None) -> list[Any]:
        """A style, after its parents."""
        found: list[Any] = []
        while name and (style := self.styles.get((family, name))) is not None and style not in found:
            found.insert(0, style)
            name = style.get("parent-style-name")
        return found

    def look(self, element: Any, family: str, look: Look) -> Look:
        styles = self.chain(family, element.get("style-name"))
        if family == "paragraph" and (default := self.styles.get((family, None))) is not None:
            styles.insert(0, default)
        is_hidden = False
        for group in (group for style in styles for group in style if group.tag.endswith("-properties")):
            look = _styled(look, group)
            is_hidden = group.get("display", "none" if is_hidden else "true") in ("none", "false")
        is_hidden |= element.get("display") == "none" or element.get("is-hidden") == "true"
        is_hidden |= element.xpath("boolean(hidden-paragraph[@is-hidden = 'true'])")
        return replace(look, is_hidden=look.is_hidden or is_hidden)

    def text(self, element: Any, look: Look) -> str:
        flow = Flow(self.tally)
        self.inside(element, flow, look)
        return flow.text()

    def inside(self, element: Any, flow: Flow, look: Look) -> None:
        flow.write(_SPACES.sub(" ", element.text or ""), look)
        for child in element:
            self.visit(child, flow, look)
            flow.write(_SPACES.sub(" ", child.tail or ""), look)

    def paragraph(self, element: Any, flow: Flow, look: Look) -> None:
        self.inside(element, flow, self.look(element, "paragraph", look))
        styles = self.chain("paragraph", element.get("style-name"))
        named = [style for style in styles if style.getparent().tag == "styles"]
        name = named[-1].get("name").replace("_20_", " ") if named else ""
        direct = [style for style in styles if style not in named]
        path = "string(paragraph-properties[not(starts-with(@text-indent, '-'))]/@margin-left)"
        margin = points(direct[-1].xpath(path)) if direct else 0
        form = blocks.form_of(name.replace("Table Heading", ""), element.getparent().tag == "list-item", margin or 0)
        flow.end(blocks.heading if element.tag == "h" else form)

    def table(self, element: Any, look: Look) -> str:
        look = self.look(element, "table", look)
        rows = []
        for row in _rows(element):
            seen = self.look(row, "table-row", look)
            rows.append([self.text(cell, self.look(cell, "table-cell", seen)) for cell in row.iterfind("table-cell")])
        return blocks.table(rows)

    def picture(self, element: Any) -> bytes:
        """Only once, however often it is shown. Later pictures in a frame stand in for the first."""
        name = posixpath.normpath(element.get("href", ""))
        if name in self.pictures or element.xpath("preceding-sibling::image"):
            return b""
        if element.get("href"):
            self.pictures.add(name)
        return self.package.read(name) or base64.b64decode(element.findtext("binary-data", ""))

    def visit(self, element: Any, flow: Flow, look: Look) -> None:
        match element.tag:
            case "p" | "h":
                self.paragraph(element, flow, look)
            case "s":
                flow.write(" " * min(int(element.get("c", 1)), _MOST_SPACES), look)
            case tag if tag in _CHARACTERS:
                flow.write(_CHARACTERS[tag], look)
            case "table":
                flow.anchor(self.table(element, look))
                flow.end()
            case tag if tag in _SHAPES:
                box = self.look(element, "graphic", Look(background=look.background, is_hidden=look.is_hidden))
                flow.anchor(self.text(element, box))
            case "image":
                flow.picture(self.picture(element), look)
            case "control" if (control := self.controls.get(element.get("control"))) is not None:
                typed = Flow(self.tally)
                if control.tag in ("text", "textarea"):
                    typed.write(control.get("current-value", control.get("value", "")), look)
                    self.inside(control, typed, look)
                flow.anchor(typed.text())
            case "note":
                flow.note(self.text(element.find("note-body"), Look(is_hidden=look.is_hidden)))
            case "annotation" | "tracked-changes":
                for paragraph in element.xpath(".//*[self::p or self::h]"):
                    self.tally.hide("".join(paragraph.itertext()))
            case "hidden-text" if element.get("is-hidden") == "true":
                self.tally.hide(element.get("string-value", ""))
            case "title" if element.getparent().tag in (*_SHAPES, "g"):  # a picture's alternative text
                pass
            case "span" | "a" | "section":
                self.inside(
                    element, flow, self.look(element, element.tag if element.tag == "section" else "text", look)
                )
            case str(tag) if not _NOT_TEXT.fullmatch(tag):
                self.inside(element, flow, look)


def read(package: Package, tally: Tally) -> str:
    if package.xml("META-INF/manifest.xml").find(".//encryption-data") is not None:
        raise Unreadable("this file has a password; save it without one")
    content, shared = package.xml("content.xml"), package.xml("styles.xml")
    if (body := content.find("body/text")) is None:
        raise Unreadable("this OpenDocument file is not a text document")
    page = Look()
    for settings in shared.xpath("automatic-styles/*/page-layout-properties | */*/drawing-page-properties"):
        page = _background(page, settings)
    return _Reader(package, tally, content, shared).text(body, page)
