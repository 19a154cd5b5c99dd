"""Readers of the common formats. Each turns a file into records."""

import csv
import gzip
import io
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

import nanoarrow
import regex
from markdown_it import MarkdownIt

from ...files.unpickle import load_plain

Record = dict[str, Any]

_MARKDOWN = MarkdownIt().enable("table")
_FRONT_MATTER = regex.compile(r"(?s)\A(?:---|\w+:).*?\n--- *\n")
_MARKS = {"heading_open": "# ", "list_item_open": "- ", "td_open": "| ", "th_open": "| "}
_WORKBOOK_PARTS = "sharedStrings", "worksheets/sheet1"
_NOT_PROSE = regex.compile(r"# newpar_block = (?:head|figure|caption|table|row|cell|lg)\b")


def content(path: Path) -> str:
    return path.read_text("utf-8-sig")


def text(path: Path) -> Iterator[Record]:
    yield {"text": content(path)}


def json_records(path: Path) -> Iterator[Record]:
    """JSON Lines, a list of objects or of texts, or one object."""
    try:
        found = json.loads(content(path))
    except json.JSONDecodeError:
        found = [json.loads(line) for line in path.read_bytes().splitlines()]
    for item in found if isinstance(found, list) else [found]:
        yield {"text": item} if isinstance(item, str) else item


def json_columns(path: Path) -> Iterator[Record]:
    """An object of lists, which are joined by position."""
    columns = json.loads(content(path))
    return (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))


def pickled(path: Path) -> Iterator[Record]:
    return ({"text": item} for item in load_plain(path))


def table(path: Path) -> Iterable[Record]:
    """CSV or TSV with a header, plain or gzipped, or an Arrow stream."""
    if path.suffix == ".arrow":
        return list(nanoarrow.ArrayStream.from_readable(io.BytesIO(path.read_bytes())).iter_py())
    cells = (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode("utf-8-sig")
    return csv.DictReader(io.StringIO(cells, newline=""), delimiter="\t" if "\t" in cells.partition("\n")[0] else ",")


def workbook(path: Path) -> Iterator[Record]:
    """The cells of text in an Excel file's first sheet, by the letter of their column."""
    with ZipFile(path) as archive:
        shared, sheet = (ElementTree.parse(archive.open(f"xl/{name}.xml")) for name in _WORKBOOK_PARTS)
    strings = ["".join(item.itertext()) for item in shared.getroot()]
    for row in sheet.iterfind(".//{*}row"):
        cells = row.iterfind("{*}c[@t='s']")
        yield {cell.attrib["r"].rstrip("0123456789"): strings[int(cell.findtext("{*}v", ""))] for cell in cells}


def paragraphs(markdown: str) -> str:
    """A paragraph, heading or list item on each line. Only the marks of headings and items are left."""
    lines, mark = [], ""
    for token in _MARKDOWN.parse(markdown):
        if token.type == "inline":
            parts = (
                " " if part.type.endswith("break") else part.content
                for part in token.children or []
                if part.type not in ("image", "html_inline")
            )
            lines.append(mark + "".join(parts))
            mark = ""
        else:
            mark = _MARKS.get(token.type, mark)
    return "\n".join(lines)


def markdown(path: Path) -> Iterator[Record]:
    yield {"text": paragraphs(_FRONT_MATTER.sub("", content(path)))}


def conllu(path: Path) -> Iterator[Record]:
    """A treebank's file, which keeps each sentence as written in a `# text` comment."""
    whole = content(path)
    blocks = (block for block in regex.split(r"(?m)^# newpar(?: id.*)?$", whole) if not _NOT_PROSE.search(block))
    found = [regex.findall(r"(?m)^# text = (.*)$", block) for block in blocks]
    metadata = dict(regex.findall(r"(?m)^# meta::(\w+) = (.*)$", whole))
    yield metadata | {"paragraphs": found, "text": "\n".join(map(" ".join, found))}
