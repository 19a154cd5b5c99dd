"""The text of a web page, without its site's menus."""

import base64
import re
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from lxml import etree

from ..text import placeholders
from . import blocks, css
from .flow import Flow, Tally
from .linked import Linked
from .look import BLACK, Look
from .pictures import WORDS_ON_A_PAGE
from .units import points

_BLOCK = re.compile(
    r"p|div|[oud]l|d[td]|section|article|main|aside|header|footer|nav|form|fieldset|legend|figure|address|center"
    r"|details|summary|hr|caption|t[rdh]"
)
_FORMS = {"blockquote": blocks.quotation, "li": blocks.item, "figcaption": blocks.heading}
_FORMS |= {f"h{level}": blocks.heading for level in range(1, 7)}
_NOT_TEXT = {"title", "script", "style", "template", "noscript", "select", "datalist", "rt", "rp", "math", "desc"}
_NOT_TEXT |= {"audio", "video", "canvas", "noframes"}
_FURNITURE = re.compile(
    r"(?i)(?<![a-z])(?:nav(?:bar|igation)?|menu|footer|contentinfo|banner|sidebar|complementary|breadcrumbs?|related"
    r"|cookies?|consent|newsletter|advert\w*)(?![a-z])"
)
# Those of a site's readers, and of reviewers in pages that Google Docs, Word and LibreOffice have saved.
_COMMENTS = etree.XPath(
    "(//div | //section | //aside | //ol | //ul)[@id = 'comments' or @class = 'comments']"
    " | //*[@class = 'msocomtxt' or @class = 'MsoCommentText']"
    " | //div[p/a[starts-with(@href, '#cmnt_ref')]] | //comment"
)
_COMMENT_MARK = re.compile(r"#(?:cmnt|_msocom_|_msoanchor_)")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_PAGE_HEIGHT = 600  # points


def _length(element: Any) -> int:
    return sum(len(text.strip()) for text in element.xpath(".//text()[not(parent::script or parent::style)]"))


def _tidy(text: str) -> str:
    return "\n".join(" ".join(line.split()) for line in text.split("\n")).strip()


class _Reader:
    def __init__(self, root: Any, tally: Tally, linked: Linked) -> None:
        self.tally, self.linked = tally, linked
        self.styles = css.styles(root, linked)
        self.comments = set(_COMMENTS(root))
        self.length = _length(root)
        self.articles = set(root.xpath("(//article | //main)/ancestor-or-self::*"))

    def is_furniture(self, element: Any) -> bool:
        """Whatever its name, an element with much of the page's text is none."""
        names = " ".join([element.tag, *(element.get(name, "") for name in ("role", "id", "class"))])
        is_named = _FURNITURE.search(names) or (element.tag == "aside" and self.articles)
        is_block = _BLOCK.fullmatch(element.tag) and element not in self.articles
        return bool(is_named and is_block and (element.tag == "nav" or _length(element) < self.length / 4))

    def text(self, element: Any, look: Look) -> str:
        flow = Flow(self.tally)
        self.inside(element, flow, look)
        return flow.text()

    def inside(self, element: Any, flow: Flow, look: Look) -> None:
        keeps_lines = self.styles[element].get("white-space", "").startswith("pre")
        for child in (None, *element):
            if child is not None:
                self.visit(child, flow, look)
            text = (element.text if child is None else child.tail) or ""
            flow.write(text if keeps_lines else _SPACES.sub(" ", text), look)

    def look(self, element: Any, outer: Look) -> Look:
        look = css.look_of(element, self.styles[element], outer)
        is_closed = element.tag == "dialog" and "open" not in element.attrib
        return replace(look, is_hidden=True) if element.tag == "del" or element in self.comments or is_closed else look

    def table(self, element: Any, look: Look) -> str:
        """What stands between the cells, such as a caption, comes first."""
        rows: list[list[str]] = [[]]
        others = Flow(self.tally)

        def gather(parent: Any, look: Look) -> None:
            others.write(parent.text or "", look)
            for child in parent:
                if child.tag in ("td", "th"):
                    rows[-1].append(_tidy(self.text(child, self.look(child, look))))
                elif child.tag in ("thead", "tbody", "tfoot", "tr"):
                    rows.append([])
                    gather(child, self.look(child, look))
                else:
                    self.visit(child, others, look)
                others.write(child.tail or "", look)

        gather(element, look)
        return blocks.joined([others.text(), blocks.table(rows)])

    def picture(self, element: Any, flow: Flow, look: Look) -> None:
        """One that is not at hand may be text if it is shown as large as a page, and upright."""
        source = unquote(element.get("src", "")).strip()
        is_inline = source.startswith("data:")
        data = base64.b64decode(source.partition(";base64,")[2].encode() + b"==") if is_inline else self.linked(source)
        flow.picture(data, look)
        sides = (self.styles[element].get(side, element.get(side, "")) for side in ("width", "height"))
        width, height = (points(side, 0.75) or 0 for side in sides)
        if not data and not look.is_hidden and height > max(width, _PAGE_HEIGHT):
            flow.anchor(placeholders.picture(WORDS_ON_A_PAGE))

    def visit(self, element: Any, flow: Flow, outer: Look) -> None:
        if element.tag in _NOT_TEXT or _COMMENT_MARK.match(element.get("href", "")) or self.is_furniture(element):
            return
        look = self.look(element, outer)
        block = ""
        match element.tag:
            case _ if look.is_hidden:
                self.inside(element, flow, look)
                self.tally.hide("")
                return
            case "br":
                return flow.write("\n", look)
            case "img":
                return self.picture(element, flow, look)
            case "input" if element.get("type", "text").lower() == "text":
                return flow.write(f" {element.get('value', '')} ", look)
            case "iframe":
                block = read(element.get("srcdoc", ""), self.tally, self.linked)
            case "table":
                block = self.table(element, look)
            case "pre" | "textarea":
                inner = Flow(self.tally)
                self.inside(element, inner, look)
                inner.end(blocks.code if element.tag == "pre" else str.strip)
                block = inner.text()
            case tag if tag in _FORMS:
                text = self.text(element, look)
                block = text if placeholders.PATTERN.search(text) else _FORMS[tag](_tidy(text))
            case tag if _BLOCK.fullmatch(tag) or self.styles[element].get("display") == "block":
                flow.end(_tidy)
                self.inside(element, flow, look)
            case _:
                return self.inside(element, flow, look)
        flow.anchor(block)
        flow.end(_tidy)


def read(page: str, tally: Tally, linked: Linked) -> str:
    """`linked` gives the pictures and style sheets that the page refers to."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", page).encode(errors="replace"), parser)
    if root is None:
        return ""
    flow = Flow(tally)
    _Reader(root, tally, linked).visit(root, flow, Look(colour=BLACK))
    flow.end(_tidy)
    return flow.text()
