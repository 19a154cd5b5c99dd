"""Word files, as they read with every tracked change accepted."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from . import blocks
from .flow import Flow, Tally
from .limits import Unreadable
from .look import WHITE, Look, colour_of
from .package import Package
from .word_styles import Styles, filled, shaded

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_TEXT = "rt", "oMath", "moveFrom", "sdtPr", "pPr", "rPr"  # a ruby's reading, a formula, moved text, and settings


def _relationships(package: Package, part: str) -> dict[str, str]:
    """The parts that a part refers to, by id and by type."""
    folder, name = posixpath.split(part)
    found = {}
    for link in package.xml(posixpath.join(folder, "_rels", f"{name}.rels")).iter("Relationship"):
        target = posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", "")))).lstrip("/")
        found[link.get("Id")] = found[link.get("Type", "").rpartition("/")[2]] = target
    return found


def _children(element: Any, tag: str) -> Iterator[Any]:
    """Also those inside content controls."""
    for child in element:
        yield from [child] if child.tag == tag else _children(child, tag)


def _hidden_if(look: Look, is_hidden: object) -> Look:
    return replace(look, is_hidden=True) if is_hidden else look


class _Reader:
    def __init__(self, package: Package, part: str, tally: Tally, embedded: Callable[[bytes, Tally], str]) -> None:
        self.package, self.tally, self.embedded = package, tally, embedded
        self.parts = _relationships(package, part)
        self.styles = Styles(self.xml("styles"))
        self.notes = {(note.tag, note.get("id")): note for kind in ("footnotes", "endnotes") for note in self.xml(kind)}
        self.fields: list[bool] = []  # for each open field, whether its result has begun
        self.has_backdrop = False  # whether a shape or picture lies behind the text of this page

    def xml(self, key: str) -> Any:
        return self.package.xml(self.parts.get(key, ""))

    def part(self, key: str) -> bytes:
        """Only once, however often it is shown."""
        return self.package.read(self.parts.pop(key, ""))

    def text(self, element: Any, look: Look) -> str:
        flow = Flow(self.tally)
        self.inside(element, flow, look, [])
        return flow.text()

    def inside(self, element: Any, flow: Flow, look: Look, styles: list[Any]) -> None:
        for child in element:
            self.visit(child, flow, look, styles)

    def paragraph(self, element: Any, flow: Flow, look: Look) -> None:
        self.has_backdrop |= element.xpath("boolean(.//anchor[@behindDoc = 1][not(.//txbxContent//t)])")
        look = replace(look, background=None) if self.has_backdrop else look
        form, look, styles = self.styles.paragraph(element, look)
        self.inside(element, flow, look, styles)
        if not element.xpath("pPr/rPr/del | pPr/rPr/moveFrom"):
            flow.end(form)
        self.fields = [True] * len(self.fields)  # so that a field which is never closed hides no more
        self.has_backdrop &= not element.xpath("r/br[@type = 'page'] | r/lastRenderedPageBreak | pPr/sectPr")

    def table(self, element: Any, look: Look) -> str:
        look = self.styles.table(element, look)
        rows = []
        for row in _children(element, "tr"):
            seen = _hidden_if(look, row.xpath("trPr/del"))
            rows.append([self.text(cell, shaded(seen, cell.find("tcPr/shd"))) for cell in _children(row, "tc")])
        return blocks.table(rows)

    def visit(self, element: Any, flow: Flow, look: Look, styles: list[Any]) -> None:
        match element.tag:
            case "p":
                self.paragraph(element, flow, look)
            case "r":
                self.inside(element, flow, self.styles.run(element, look, styles), styles)
            case "t" | "delText" if all(self.fields):
                flow.write(element.text or "", look)
            case tag if tag in _CHARACTERS:
                flow.write(_CHARACTERS[tag], look)
            case "fldChar":
                opened = {"begin": [*self.fields, False], "separate": [*self.fields[:-1], True]}
                self.fields = opened.get(element.get("fldCharType"), self.fields[:-1])
            case "del":
                self.inside(element, flow, _hidden_if(look, True), styles)
            case "tbl":
                flow.anchor(self.table(element, look))
                flow.end()
            case "altChunk":
                flow.anchor(self.embedded(self.part(element.get("id")), self.tally))
                flow.end()
            case "AlternateContent":  # the same thing for newer and for older programs
                self.inside(element[:1], flow, look, styles)
            case "anchor" | "inline" | "shape" | "rect" | "roundrect":
                is_hidden = element.xpath("docPr[@hidden = 1 or @hidden = 'true']")
                is_hidden = is_hidden or "visibility:hidden" in element.get("style", "").replace(" ", "")
                self.inside(element, flow, _hidden_if(look, is_hidden), styles)
            case "txbxContent":
                box = filled(
                    Look(background=look.background, is_hidden=look.is_hidden), element.getparent().getparent()
                )
                flow.anchor(self.text(element, box))
            case "relIds" if not look.is_hidden:  # SmartArt
                flow.anchor(blocks.joined("".join(p.itertext()) for p in self.xml(element.get("dm")).iter("p")))
            case "blip" | "imagedata":
                flow.picture(self.part(element.get("embed") or element.get("id")), look)
            case "footnoteReference" | "endnoteReference":
                note = self.notes.pop((element.tag.removesuffix("Reference"), element.get("id")), [])
                flow.note(self.text(note, Look(is_hidden=look.is_hidden)))
            case tag if tag not in _NOT_TEXT:
                self.inside(element, flow, look, styles)


def read(package: Package, tally: Tally, embedded: Callable[[bytes, Tally], str]) -> str:
    """`embedded` gives the text of a file that Word shows as a part of the body."""
    part = _relationships(package, "").get("officeDocument", "word/document.xml")
    document = package.xml(part)
    if (body := document.find("body")) is None:
        raise Unreadable("this is a ZIP archive or another program's file, not a Word document or OpenDocument text")
    reader = _Reader(package, part, tally, embedded)
    for paragraph in reader.xml("comments").iter("p"):
        tally.hide("".join(text.text or "" for text in paragraph.iter("t")))
    page = colour_of(document.xpath("string(background/@color)")) or WHITE
    return reader.text(body, Look(background=None if document.xpath("background/*") else page))
