"""Records from JSON lines, or from a JSON array, one at a time."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from .record import DEEPEST, LONGEST, TOO_LONG, Record, lines, lowered, too_long

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_ID = re.compile(rf'[{{,]\s*"id"\s*:\s*({_STRING}|-?\d[\d.eE+-]{{0,40}}(?=\s*[,}}]))', re.IGNORECASE)
_BRACKET = re.compile(rf"{_STRING}?|([\[\]{{}}])")
_STRUCTURE = re.compile(r'\\.?|["\[\]{},\n]')


def _readable_id(text: str) -> dict[str, Any]:
    found = _ID.search(text)
    try:
        return {"id": json.loads(found[1], strict=False)} if found else {}
    except ValueError:
        return {}


def _too_deep(text: str) -> bool:
    depth = 0
    if text.count("[") + text.count("{") > DEEPEST:
        for found in _BRACKET.finditer(text):
            if found[1] and (depth := depth + (1 if found[1] in "[{" else -1)) > DEEPEST:
                return True
    return False


def _parse(text: str, file: str, line: int) -> Record:
    if too_long(text):
        problem = TOO_LONG
    elif _too_deep(text):
        problem = f"nested deeper than the limit of {DEEPEST} levels"
    else:
        try:
            value = json.loads(text, strict=False)
        except json.JSONDecodeError as error:
            problem = f"not valid JSON: {error.msg.removesuffix(' at')} at character {error.pos + 1}"
        except ValueError:
            problem = "not valid JSON: a number is too long"
        else:
            if isinstance(value, dict):
                return Record(file, line, lowered(value))
            problem = "not a JSON object"
    return Record(file, line, _readable_id(text), problem)


def read_lines(stream: IO[str], file: str) -> Iterator[Record]:
    for number, line in enumerate(lines(stream), 1):
        # Files joined with `cat` have byte-order marks in the middle; DOS tools end a file with Ctrl-Z.
        if text := line.strip().strip("\ufeff\x1a"):
            yield _parse(text, file, number)


def read_array(stream: IO[str], file: str) -> Iterator[Record]:
    """The elements of an array, or objects that span lines. Each is parsed alone, so a broken one costs only itself."""
    element, carried = "", ""
    line = first_line = 1
    depth = 0
    in_string = False

    def finished(text: str) -> Iterator[Record]:
        if text.strip():
            yield _parse(text.strip(), file, first_line + text[: len(text) - len(text.lstrip())].count("\n"))

    while chunk := stream.read(1 << 16):
        chunk, carried, start = carried + chunk, "", 0
        for found in _STRUCTURE.finditer(chunk):
            char = found[0]
            if char == "\n":
                line += 1
                in_string = False  # no string spans lines, so a missing quote ends here
            elif char == "\\" and found.end() == len(chunk):
                chunk, carried = chunk[:-1], char
            elif char == '"':
                in_string = not in_string
            elif in_string or char[0] == "\\":
                continue
            elif char == "{" or (depth and char == "["):
                depth += 1
            elif depth > 1 or (depth and char == ","):
                depth -= char != ","
            else:
                yield from finished(element + chunk[start : found.end() if depth else found.start()])
                element, start, first_line, depth = "", found.end(), line, 0
        if len(element) <= LONGEST:
            element += chunk[start:]
    yield from finished(element)
