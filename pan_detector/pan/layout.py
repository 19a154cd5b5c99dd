"""Telling from a file's keys what it holds: pairs, single texts, or a public data set's lines."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import PanDetectorError
from ..files.decoding import ONE_DOCUMENT
from ..files.problems import shown
from ..files.record import Record
from ..files.source import SUFFIXES
from .published import BLOOMZ, HC3, M4, TWO_SIDED

Id = str | int | float
PAIR = ("text1", "text2")
_LAYOUTS = [PAIR, *BLOOMZ, ("text",), M4, HC3, ("generation",)]  # the first that a record fits is its own
TEXT_KEYS = {*PAIR, "text", "generation", *(key for layout in TWO_SIDED for key in layout)}
RECORDS_THAT_DECIDE = 200
_NOTES = {"id", "source_id", "source", "model", "genre"}


class Unusable(ValueError):
    """Why one record cannot be used."""


@dataclass(frozen=True)
class Keys:
    """The user's names for the text and the label, and the labels that mean machine, where not the usual ones.

    `others` are further keys that will be looked up, in lower case.
    """

    text: str | None = None
    label: str | None = None
    machine: Sequence[str] | None = None
    others: Sequence[str] = ()

    def layouts(self) -> list[tuple[str, ...]]:
        return [(self.text.strip().lower(),)] if self.text else list(_LAYOUTS)

    def layout_of(self, fields: dict[str, Any]) -> tuple[str, ...] | None:
        return next((layout for layout in self.layouts() if all(key in fields for key in layout)), None)

    def label_keys(self) -> list[str]:
        return [self.label.strip().lower()] if self.label else ["label", "is_human"]

    def columns(self) -> set[str]:
        """The names by which a table's header is known. A layout's last key is its most telling."""
        dotted = (key for key in (*self.label_keys(), *self.others) if "." in key)
        return {"id", "label", *dotted, *(layout[-1] for layout in self.layouts())}


@dataclass(frozen=True)
class Layout:
    texts: tuple[str, ...]
    has_ids: bool

    @classmethod
    def of(cls, records: Sequence[Record], keys: Keys, file: str) -> Layout:
        """Most records decide, so that a bad first line costs only itself."""
        sound = [record for record in records if not record.problem]
        if not records:
            raise PanDetectorError(f"{file}: the file holds no cases")
        if not sound:
            hint = "" if file.lower().endswith(SUFFIXES) else f"; {ONE_DOCUMENT}"
            raise PanDetectorError(f"{records[0].place}: {records[0].problem}{hint}")
        votes = Counter(keys.layout_of(record.fields) for record in sound)
        texts = max(keys.layouts(), key=lambda layout: votes[layout])
        if not votes[texts]:
            found = sound[0].fields
            wanted = repr(texts[0]) if keys.text else "'text', or 'text1' and 'text2'"
            hint = (
                "this looks like truth or answers" if {"is_human", "label"} >= set(found) - _NOTES else "see --text-key"
            )
            raise PanDetectorError(f"{sound[0].place}: has the keys {shown(list(found))} but needs {wanted}; {hint}")
        return cls(texts, texts not in TWO_SIDED and any("id" in record.fields for record in sound))


def id_of(fields: dict[str, Any]) -> Id:
    value = fields.get("id")
    if value is None or value == "":
        raise Unusable("no id")
    if isinstance(value, bool) or not isinstance(value, Id) or (isinstance(value, float) and not math.isfinite(value)):
        raise Unusable(f"the id {shown(value)} is neither a string nor a number")
    return value


def text_of(fields: dict[str, Any], key: str) -> str:
    if key not in fields:
        raise Unusable(f"no {key!r}")
    if not isinstance(fields[key], str):
        raise Unusable(f"{key!r} is {'null' if fields[key] is None else shown(fields[key])}, not a text")
    return str(fields[key])
