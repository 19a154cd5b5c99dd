"""One line, row or file of a user's input."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any

LONGEST = 10_000_000  # bytes in a record
DEEPEST = 100  # levels of JSON nesting
TOO_LONG = f"longer than the limit of {LONGEST // 1_000_000} MB"
TOO_DEEP = f"nested deeper than the limit of {DEEPEST} levels"


@dataclass(frozen=True)
class Record:
    """Keys are in lower case. With a `problem`, `fields` holds the id if that could still be read."""

    file: str
    line: int
    fields: dict[str, Any]
    problem: str | None = None

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


def lowered(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Where keys differ in case only, the one written in lower case wins."""
    exact = {key: value for key, value in fields.items() if key == key.strip().lower()}
    return {key.strip().lower(): value for key, value in fields.items()} | exact


def nested(fields: Mapping[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    """What keys such as metadata.url lead to. A key that is there with its dots comes first."""
    found = {}
    for key in keys:
        value: Any = fields
        rest = key
        while isinstance(value, Mapping) and rest not in (value := lowered(value)):
            outer, _, rest = rest.partition(".")
            value = value.get(outer)
        if isinstance(value, Mapping):
            found[key] = value[rest]
    return found


def too_long(text: str) -> bool:
    return 4 * len(text) > LONGEST and len(text.rstrip("\r\n").encode("utf-8", "surrogatepass")) > LONGEST


def lines(stream: IO[str], limit: int) -> Iterator[str]:
    """Of a line over the limit, only the start and the end are kept."""
    while line := stream.readline(limit + 2):
        rest, end = line, ""
        while len(rest) == limit + 2 and rest[-1] not in "\r\n":
            rest = stream.readline(limit + 2)
            end = (end + rest)[-1000:]
        yield line + end
