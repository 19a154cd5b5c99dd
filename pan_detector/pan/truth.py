"""Truth and answers of both years. Class 1 is "text2 is human" for pairs, and "machine" for single texts."""

from __future__ import annotations

import json
import logging
import math
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import PanDetectorError
from ..files.problems import Problems, shown
from ..files.record import Record
from ..files.source import Source
from ..text.labelled import HUMAN, MACHINE
from .cases import Dataset, sampled
from .layout import M4, Id, Keys, Unusable, id_of, label_of, parse_label

log = logging.getLogger(__name__)
NON_ANSWER = 0.5
_LONGEST_NOTE = 200  # a longer value is a text, not something to group by
_KINDS = {True: "PAN 2024's, for pairs (is_human)", False: "PAN 2025's, for single texts (label)"}


def answer_key(is_pairs: bool) -> str:
    return "is_human" if is_pairs else "label"


def _pair_class(value: Any) -> int:
    if isinstance(value, str) and value.strip().startswith("["):  # a list in a table's cell
        try:
            value = json.loads(value.lower())
        except ValueError:
            raise Unusable(f"'is_human' is {shown(value)}, not [true, false] or [false, true]") from None
    if not isinstance(value, list) or len(value) != 2:
        raise Unusable(f"'is_human' is {shown(value)}, not [true, false] or [false, true]")
    labels = [parse_label(flag, "is_human") for flag in value]
    if sorted(labels) != [HUMAN, MACHINE]:
        raise Unusable("exactly one text of a pair must be human")
    return labels.index(HUMAN)


def _number(value: Any) -> float | None:
    try:
        number = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def _looks_like_answers(record: Record, keys: Keys) -> bool:
    if _number(record.fields.get("is_human")) is not None and not keys.label:
        return True
    return _number(record.fields.get("label", record.fields.get("score"))) not in (None, 0, 1)


@dataclass(frozen=True)
class Truth:
    is_pairs: bool
    classes: dict[Id, int]
    notes: dict[Id, dict[str, Any]]  # each line's other keys

    @classmethod
    def read(
        cls, path: Path, problems: Problems, keys: Keys | None = None, sample: int | None = None, seed: int = 0
    ) -> Truth:
        """A labelled dataset serves as its own truth."""
        keys = keys or Keys()
        source = Source.at(path, "truth")
        records = source.records({"id", "label", "is_human", *keys.columns()})
        start = list(islice(records, 200))
        sound = [record for record in start if not record.problem]
        if not sound:
            raise PanDetectorError(
                f"{start[0].place}: {start[0].problem}" if start else f"{source.name}: no truth here"
            )
        if 2 * sum(_looks_like_answers(record, keys) for record in sound) >= len(sound):
            raise PanDetectorError(f"{source.name} holds answers, not truth; are the files in the wrong order?")
        is_pairs = not keys.label and 2 * sum("is_human" in record.fields for record in sound) >= len(sound)
        rows = ((record.place, record.fields, record.problem) for record in chain(start, records))
        if not any("id" in record.fields for record in sound) or set(M4) <= set(sound[0].fields):
            cases = Dataset(source.path, problems, keys)  # numbered just as `predict` numbers them
            rows = ((case.place, {**case.fields, "id": case.id}, None) for case in cases if not case.problem)
        elif not is_pairs and not keys.label and not any({"label", "generation"} & set(r.fields) for r in sound):
            raise PanDetectorError(f"{sound[0].place}: truth needs 'is_human' or 'label'; is this the dataset?")

        truth = cls(is_pairs, {}, {})
        for place, fields, problem in rows:
            try:
                if problem:
                    raise Unusable(problem)
                case_id = id_of(fields)
                label = _pair_class(fields.get("is_human")) if is_pairs else label_of(fields, keys)
                if label is None:
                    raise Unusable(f"no {keys.label or 'label'!r}")
            except Unusable as cause:
                problems.add(place, str(cause))
            else:
                truth.classes[case_id] = label
                truth.notes[case_id] = {k: v for k, v in fields.items() if len(str(v)) <= _LONGEST_NOTE}
        if not truth.classes:
            raise PanDetectorError(f"{source.name}: no line is usable")
        return cls(is_pairs, sampled(truth.classes, sample, seed), sampled(truth.notes, sample, seed))

    def y(self) -> np.ndarray:
        return np.array(list(self.classes.values()))

    def matcher(self) -> dict[Id, Id]:
        """The truth's id for an id from another file, where a table may have made a string of a number."""
        return {str(key): key for key in self.classes} | {key: key for key in self.classes}

    def groups(self, key: str) -> dict[str, np.ndarray]:
        """The positions of the lines that share each value of a key. A source_id counts up to its first slash."""
        positions: dict[str, list[int]] = {}
        for position, notes in enumerate(self.notes.values()):
            if notes.get(key) is not None:
                value = str(notes[key]).partition("/")[0] if key == "source_id" else str(notes[key])
                positions.setdefault(value, []).append(position)
        return {value: np.array(positions[value]) for value in sorted(positions)}


def read_answers(path: Path, truth: Truth, problems: Problems) -> np.ndarray:
    """The answers in the truth's order. A missing one is 0.5, and of repeated ids the last wins."""
    source = Source.at(path, "predictions")
    key, other = answer_key(truth.is_pairs), answer_key(not truth.is_pairs)
    known = truth.matcher()
    answers: dict[Id, float] = {}
    records = 0
    for record in source.records({"id", key, other, "score"}):
        records += 1
        fields = record.fields
        if not answers and key not in fields and other in fields:
            kinds = _KINDS[not truth.is_pairs], _KINDS[truth.is_pairs]
            raise PanDetectorError(f"{record.place}: different years: the answers are {kinds[0]}, the truth {kinds[1]}")
        value = fields.get(key, fields.get("score"))
        if not answers and isinstance(value, list):
            raise PanDetectorError(f"{source.name} holds truth, not answers; are the files in the wrong order?")
        if not answers and value is None and {"text", "text1"} & set(fields):
            raise PanDetectorError(f"{source.name} is a dataset, not answers; run `pan-detector predict` on it first")
        try:
            if record.problem:
                raise Unusable(record.problem)
            case_id = id_of(fields)
            if (number := _number(value)) is None:
                raise Unusable(f"{key!r} is {shown(value)}, not a finite number")
        except Unusable as cause:
            problems.add(record.place, str(cause))
            continue
        if (match := known.get(case_id, known.get(str(case_id)))) is None:
            raise PanDetectorError(f"{record.place}: the id {shown(case_id)} is not in the truth")
        answers[match] = number
    if records and not answers:
        raise PanDetectorError(f"{source.name}: no line is usable")
    if missing := len(truth.classes) - len(answers):
        log.warning("%d of %d answers are missing; each counts as 0.5", missing, len(truth.classes))
    return np.array([answers.get(case_id, NON_ANSWER) for case_id in truth.classes])
