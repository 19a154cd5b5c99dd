"""Rich Text Format, as it reads with every tracked change accepted."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate

from . import blocks
from .flow import Flow, Tally
from .limits import LONGEST_TEXT, MOST_RTF_CODES, Unreadable, check_length
from .look import WHITE, Colour, Look

_TOKEN = re.compile(
    rb"(?P<text>[^\\{}]+)|\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})"
    rb"|\\(?P<sign>.)|[{}]",
    re.DOTALL,
)
_CODE, _HEX = re.compile(rb"\\(?:[a-z]+-?\d* ?|'.)"), re.compile(rb"[0-9a-fA-F][0-9a-fA-F]{31,}")
_CHUNK = 1_000_000  # bytes
_CHARACTERS = {"tab": "\t", "line": "\n", "emdash": "—", "endash": "–", "bullet": "•", "emspace": " ", "enspace": " "}
_CHARACTERS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "qmspace": " "}
_CHARACTERS |= {"~": "\xa0", "_": "-", "\\": "\\", "{": "{", "}": "}"}
_CODE_PAGES = {77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255}
_CODE_PAGES |= {178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}  # by a font's character set
_UTF_8 = 65001
_DEEPEST = 1000  # groups
# Groups that are no part of the body. Others say so themselves, by a star.
_SKIPPED = re.compile(r"(?:head|foot)er[lrf]?|info|fldinst|nonshppict|shprslt|nonesttables|pntext|listtext|xe|tc|mmath")
_STARRED = "shpinst", "shppict", "do", "annotation", "footnote", "nesttableprops", "background", "cs"
_CHARACTER_WORDS = "f", "fs", "cf", "cb", "chcbpat", "highlight", "v", "deleted", "charscalex", "cs"
_PARAGRAPH_WORDS = "s", "li", "fi", "ls", "outlinelevel", "cbpat", "intbl", "itap"


@dataclass
class _Story:
    """The body, a text box or a note, with the table that is open in it."""

    body: Flow
    cell: Flow
    row: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    shades: list[int] = field(default_factory=lambda: [0])  # of the row's cells
    is_in_row: bool = False

    def close_table(self) -> None:
        if rows := [*self.rows, *([self.row] if self.row else [])]:
            self.body.anchor(blocks.table(rows))
            self.body.end()
            self.rows, self.row = [], []

    def text(self) -> str:
        self.close_table()
        return blocks.joined([self.body.text(), self.cell.text()])


@dataclass
class _Group:
    """`settings` has each control word's number. `destination` is what the group's text is, if not the story's."""

    story: _Story
    settings: dict[str, int]
    look: Look
    destination: str = ""
    is_starred: bool = False


class _Reader:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.groups = [_Group(self.story(), {}, Look())]
        self.pending = bytearray()  # bytes of text, which may be parts of one character
        self.gathered = bytearray()  # a picture, or the name or value of a style or of a shape's property
        self.to_skip = 0  # the characters that stand in for a Unicode one
        self.code_pages: dict[int, int] = {}
        self.colours: dict[int, Colour | None] = {}
        self.styles: dict[tuple[str, int], tuple[str, dict[str, int]]] = {}
        self.shape: dict[str, str] = {}
        self.property = ""

    def story(self) -> _Story:
        return _Story(Flow(self.tally), Flow(self.tally))

    def flow(self) -> Flow:
        group = self.groups[-1]
        if group.settings.get("intbl") or group.story.is_in_row:
            return group.story.cell
        group.story.close_table()
        return group.story.body

    def style(self, kind: str) -> tuple[str, dict[str, int]]:
        return self.styles.get((kind, self.groups[-1].settings.get(kind, -1)), ("", {}))

    def look(self) -> Look:
        group = self.groups[-1]
        get = (self.style("s")[1] | self.style("cs")[1] | group.settings).get
        shades = group.story.shades[len(group.story.row) :][:1] if get("intbl") or group.story.is_in_row else []
        layers = [get(word, 0) for word in ("highlight", "chcbpat", "cb", "cbpat")] + shades
        return Look(
            colour=self.colours.get(get("cf", -1)),
            background=next(filter(None, (self.colours.get(n) for n in layers if n)), group.look.background),
            size=get("fs", 24) / 2 * min(get("charscalex", 100) / 100, 1),
            is_hidden=group.look.is_hidden or bool(get("v") or get("deleted")),
        )

    def write(self, text: str) -> None:
        if not self.groups[-1].destination:
            self.flow().write(text, self.look())

    def flush(self) -> None:
        if self.pending:
            settings = self.groups[-1].settings
            page = settings.get("ansicpg") or 1252
            page = self.code_pages.get(settings.get("f", settings.get("deff", 0)), page)
            encoding = "cp1252"
            with suppress(LookupError):
                encoding = codecs.lookup({_UTF_8: "utf-8", 10000: "mac-roman"}.get(page, f"cp{page}")).name
            self.write(self.pending.decode(encoding, "replace"))
            self.pending.clear()

    def text(self, data: bytes) -> None:
        group = self.groups[-1]
        data, self.to_skip = data[self.to_skip :], max(self.to_skip - len(data), 0)
        if group.destination == "colortbl":
            for _ in range(data.count(b";")):
                levels = [group.settings.pop(word, -1) / 255 for word in ("red", "green", "blue")]
                self.colours[len(self.colours)] = tuple(levels) if min(levels) >= 0 else None
        elif group.destination in ("pict", "sn", "sv", "stylesheet"):
            self.gathered += data
        elif not group.destination:
            self.pending += data

    def end_paragraph(self) -> None:
        """A hidden or deleted mark joins two paragraphs."""
        get = self.groups[-1].settings.get
        if not self.look().is_hidden:
            form = blocks.form_of(self.style("s")[0], bool(get("ls")), get("li", 0) / 20 * (get("fi", 0) >= 0))
            self.flow().end(blocks.heading if get("outlinelevel", 9) < 9 else form)
        self.tally.hide("")

    def fill(self) -> Colour | None:
        """Of the last shape. Its colour is a number with red in the lowest byte."""
        if self.shape.get("fFilled") == "0":
            return self.groups[0].look.background
        colour = self.shape.get("fillColor", str(0xFFFFFF))
        is_plain = colour.isdecimal() and self.shape.get("fillType", "0") == "0"
        return tuple((int(colour) >> shift & 255) / 255 for shift in (0, 8, 16)) if is_plain else None

    def control(self, word: str, number: int) -> None:
        group = self.groups[-1]
        story, settings = group.story, group.settings
        if (group.is_starred and word not in _STARRED) or _SKIPPED.fullmatch(word):
            group.destination = "skipped"
        group.is_starred = word == "*"
        match word:
            case _ if group.destination == "skipped" or word == "*":
                pass
            case "fonttbl" | "colortbl" | "stylesheet" | "pict" | "sn" | "sv" | "background":
                group.destination = word
                self.gathered.clear()
            case "fcharset" if number in _CODE_PAGES or (number == 0 and settings.get("ansicpg") != _UTF_8):
                self.code_pages[settings.get("f", 0)] = _CODE_PAGES.get(number, 1252)
            case "plain" | "pard":
                for name in _CHARACTER_WORDS if word == "plain" else _PARAGRAPH_WORDS:
                    settings.pop(name, None)
            case "u":
                self.write(chr(number % 0x10000))
                self.to_skip = settings.get("uc", 1)
            case _ if group.destination:
                settings[word] = number
            case "shpinst":
                self.shape = {}
            case "shptxt" | "dptxbxtext" | "footnote" | "annotation":
                is_hidden = self.look().is_hidden or word == "annotation" or self.shape.pop("fHidden", "") == "1"
                background = {"shptxt": self.fill(), "dptxbxtext": None}.get(word, WHITE)
                group.story, group.look = self.story(), Look(background=background, is_hidden=is_hidden)
                settings["is_note"] = word == "footnote"
                self.control("pard", 0)
            case "par" | "sect" | "page" | "\n" | "\r" | "nestrow":
                self.end_paragraph()
            case "nestcell":
                story.cell.end()
            case "cell":
                story.row.append(story.cell.text())
                story.cell = Flow(self.tally)
            case "row":
                story.rows.append(story.row)
                story.row, story.is_in_row = [], False
            case "trowd":
                story.shades, story.is_in_row = [0], True
            case "clcbpat":
                story.shades[-1] = number
            case "cellx":
                story.shades.append(0)
            case _ if word in _CHARACTERS:
                self.write(_CHARACTERS[word])
            case _ if word in (*_CHARACTER_WORDS, *_PARAGRAPH_WORDS, "ansicpg", "deff", "uc"):
                settings[word] = number

    def close(self) -> None:
        group = self.groups.pop()
        outer, gathered = self.groups[-1], self.gathered.decode("latin-1")
        if group.story is not outer.story:
            (self.flow().note if group.settings["is_note"] else self.flow().anchor)(group.story.text())
        elif group.destination == "stylesheet" and gathered:
            kind = "cs" if "cs" in group.settings else "s"
            self.styles[kind, group.settings.get(kind, 0)] = gathered.strip("; "), group.settings
        elif group.destination == "pict" and outer.destination != "pict":
            digits = re.sub("[^0-9a-fA-F]+", "", gathered)
            self.flow().picture(bytes.fromhex(digits[: len(digits) & ~1]), self.look())
        elif group.destination == "sn":
            self.property = gathered.strip()
        elif group.destination == "sv":
            self.shape[self.property] = gathered.strip()
        elif group.destination == "background" and not outer.destination:
            self.groups[0].look = outer.look = Look(background=self.fill())
        if group.destination not in ("skipped", outer.destination) or group.destination == "stylesheet":
            self.gathered.clear()

    def read(self, data: bytes) -> str:
        position, last = 0, data.rfind(b"}")
        while token := _TOKEN.match(data, position):
            position = token.end()
            if token["text"]:
                self.text(token["text"].translate(None, b"\r\n\0"))
            elif token["byte"]:
                self.text(bytes([int(token["byte"], 16)]))
            elif token["word"] == b"bin":
                position += max(int(token["number"] or 0), 0)
                if self.groups[-1].destination == "pict":
                    self.gathered += data[token.end() : position].hex().encode()
            else:
                self.flush()
                self.to_skip = 0
                if token[0] == b"{":
                    self.groups.append(replace(self.groups[-1], settings=self.groups[-1].settings.copy()))
                    if len(self.groups) > _DEEPEST:
                        raise Unreadable("the file is damaged (its groups are nested too deeply)")
                elif token[0] != b"}":
                    self.control((token["word"] or token["sign"]).decode("latin-1"), int(token["number"] or 1))
                elif len(self.groups) > 2:
                    self.close()
                elif position > last:  # a brace too many before the last one ends nothing
                    break
        return self.groups[0].story.text()


def _check_size(data: bytes) -> None:
    """Before the slow reading. Pictures are no text."""
    if data.count(b"\\") + data.count(b"{") > MOST_RTF_CODES:
        raise Unreadable(f"it has more than the limit of {MOST_RTF_CODES:,} RTF codes; save it as .docx")
    if len(data) > LONGEST_TEXT and b"\\bin" not in data:
        parts = (data[i : i + _CHUNK].translate(None, b"{}\r\n") for i in range(0, len(data), _CHUNK))
        for characters in accumulate(len(_CODE.sub(b"", _HEX.sub(b"", part))) for part in parts):
            check_length(characters)


def read(data: bytes, tally: Tally) -> str:
    if not data.rstrip(b"\0 \t\r\n").endswith(b"}"):
        raise Unreadable("the file is damaged (it is cut short)")
    _check_size(data)
    return _Reader(tally).read(data).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
