"""Telling from a file's keys what it holds: pairs, single texts, M4's lines or RAID's rows."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import PanDetectorError
from ..files.problems import shown
from ..files.record import Record
from ..text.labelled import HUMAN, MACHINE

Id = str | int | float
PAIR, M4 = ("text1", "text2"), ("human_text", "machine_text")
_LAYOUTS = [PAIR, ("text",), M4, ("generation",)]
_NOTES = {"id", "source_id", "source", "model", "genre"}
_LABELS = {
    **dict.fromkeys(("0", "0.0", "0,0", "false", "human"), HUMAN),
    **dict.fromkeys(("1", "1.0", "1,0", "true", "machine", "ai", "llm", "generated"), MACHINE),
}


class Unusable(ValueError):
    """Why one record cannot be used."""


@dataclass(frozen=True)
class Keys:
    """The user's names for the text and the label, where they are not the usual ones."""

    text: str | None = None
    label: str | None = None

    def layouts(self) -> list[tuple[str, ...]]:
        return [(self.text.strip().lower(),)] if self.text else list(_LAYOUTS)

    def columns(self) -> set[str]:
        return {"id", *(key for layout in self.layouts() for key in layout)}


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
            raise PanDetectorError(f"{records[0].place}: {records[0].problem}")
        votes = Counter(layout for r in sound for layout in keys.layouts() if all(key in r.fields for key in layout))
        if not votes:
            found = sound[0].fields
            wanted = "; ".join(" and ".join(layout) for layout in keys.layouts())
            hint = (
                "this looks like truth or answers" if {"is_human", "label"} >= set(found) - _NOTES else "see --text-key"
            )
            raise PanDetectorError(f"{sound[0].place}: has the keys {shown(list(found))} but needs {wanted}; {hint}")
        texts = max(keys.layouts(), key=lambda layout: votes[layout])
        return cls(texts, texts != M4 and any("id" in record.fields for record in sound))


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


def parse_label(value: Any, key: str) -> int:
    """1 and true mean machine, except under a key that asks the opposite, such as is_human."""
    word = str(value).strip().lower()
    if word not in _LABELS:
        raise Unusable(f"{key!r} is {shown(value)}; use 0 or 1, true or false, human or machine")
    is_flag = not word.isalpha() or word in ("true", "false")
    return 1 - _LABELS[word] if is_flag and "human" in key else _LABELS[word]


def label_of(fields: dict[str, Any], keys: Keys) -> int | None:
    """None if the record has no label."""
    key = keys.label.strip().lower() if keys.label else "label" if "label" in fields else "model"
    if key not in fields or (key == "model" and not keys.label and "generation" not in fields):
        return None
    if key == "model" and fields[key]:  # RAID names the generator, or "human"
        return HUMAN if str(fields[key]).strip().lower() == "human" else MACHINE
    return parse_label(fields[key], key)
