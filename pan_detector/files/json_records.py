"""Records from JSON lines, or from a JSON array, one at a time."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import IO, Any

import ijson

from .record import DEEPEST, LONGEST, TOO_DEEP, TOO_LONG, Record, lines, lowered, too_long

_ID = re.compile(r'[{,]\s*"id"\s*:\s*("(?:[^"\\]++|\\.)*+"|-?\d[\d.eE+-]{0,40}(?=\s*[,}]))', re.IGNORECASE)
# Python writes these after a key, and ijson refuses them.
_NOT_A_NUMBER = re.compile(r'(?<=[^\s,:\[{\\]":)( ?)(?:NaN|-?Infinity)\b')
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def _readable_id(text: str) -> dict[str, Any]:
    try:
        return {"id": _DECODER.decode(found[1])} if (found := _ID.search(text)) else {}
    except ValueError:
        return {}


def _record(file: str, line: int, value: Any, is_long: bool) -> Record:
    if not isinstance(value, dict):
        return Record(file, line, {}, "not a JSON object")
    level: list[Any] = [value]
    for _ in range(DEEPEST):
        inner = (item for outer in level for item in (outer.values() if isinstance(outer, dict) else outer))
        if not (level := [item for item in inner if isinstance(item, dict | list)]):
            break
    fields, problem = lowered(value), TOO_LONG if is_long else TOO_DEEP if level else None
    return Record(file, line, {"id": fields.get("id")} if problem else fields, problem)


def read_lines(stream: IO[str], file: str) -> Iterator[Record]:
    for number, line in enumerate(lines(stream, LONGEST), 1):
        # Files joined with `cat` have byte-order marks in the middle; DOS tools end a file with Ctrl-Z.
        if text := line.strip().strip("\ufeff\x1a"):
            try:
                yield _record(file, number, _DECODER.decode(text), too_long(text))
            except (RecursionError, ValueError) as error:
                cause = re.sub(r":? line 1( column \d+).*", r"\1", f"not valid JSON: {error}")
                cause = TOO_LONG if too_long(text) else TOO_DEEP if isinstance(error, RecursionError) else cause
                yield Record(file, number, _readable_id(text), cause)


def read_array(stream: IO[str], file: str) -> Iterator[Record]:
    """The elements of an array, or objects that span lines, up to the first error."""
    line, line_start, ended = 1, 0, False

    def pieces() -> Iterator[bytes]:
        """At most a line at a time, so that `line` is where the parser is."""
        nonlocal line, line_start, ended
        offset, rest = 0, ""
        while piece := rest + (read := stream.readline(1 << 16)):
            end = piece.rfind("}") + 1 if len(read) == 1 << 16 else 0  # so that no NaN is cut in two
            piece, rest = (piece[:end], piece[end:]) if end else (piece, "")
            yield (piece := _NOT_A_NUMBER.sub(r"\1null", piece).replace("\x1a", " ")).encode()
            offset += len(piece)
            if piece[-1] in "\r\n":
                line, line_start = line + 1, offset
        ended = True

    # The C backend turns a lone surrogate into "?", and does not say where an error lies.
    parse, depth = ijson.get_backend("python").basic_parse, 0
    try:
        for event, value in parse(ijson.from_iter(pieces()), multiple_values=True):
            if not depth:
                if event.endswith("_array"):
                    continue
                first_line, builder, size = line, ijson.ObjectBuilder(), 0
            if size <= LONGEST:
                builder.event(event, float(value) if isinstance(value, Decimal) else value)
            size += len(value) if isinstance(value, str) else 1
            if not (depth := depth + event.startswith("start") - event.startswith("end")):
                yield _record(file, first_line, builder.value, size > LONGEST)
    except (ijson.JSONError, ValueError) as error:
        cause = re.sub(r"(?<= at )\d+$", lambda at: f"column {int(at[0]) - line_start + 1}", str(error))
        cause = f"not valid JSON, so the rest is not read: {cause.partition(' at: line')[0]}"
        yield Record(file, line, {}, "the file is cut short" if ended else cause)
