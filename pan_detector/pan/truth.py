"""Truth and answers of both years. Class 1 is "text2 is human" for pairs, and "machine" for single texts."""

from __future__ import annotations

import logging
import math
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import PanDetectorError
from ..files.problems import Problems, shown
from ..files.record import Record
from ..files.source import Source
from ..files.writing import plain
from ..text.labelled import HUMAN, MACHINE
from .cases import Dataset, sampled
from .labels import FLAGS, WORDS, Labels, spelled
from .layout import RECORDS_THAT_DECIDE, Id, Keys, Unusable, id_of

log = logging.getLogger(__name__)
NON_ANSWER = 0.5
_LONGEST_NOTE = 200  # a longer value is a text, not something to group by
_SOURCE_KEYS = ("source", "domain", "genre")  # those that training takes a text's source from
_KINDS = {True: "PAN 2024's, for pairs (is_human)", False: "PAN 2025's, for single texts (label)"}


def answer_key(is_pairs: bool) -> str:
    return "is_human" if is_pairs else "label"


def folded_source(name: str) -> str:
    """The same for names that differ only in letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _is_list(value: Any) -> bool:
    """In a table, a list is text in one cell."""
    return isinstance(value, list) or (isinstance(value, str) and value.strip().startswith("["))


def _pair_class(value: Any) -> int:
    if isinstance(value, str) and _is_list(value):
        value = [word.strip().strip("\"'") for word in value.strip().strip("[]").split(",")]
    if not isinstance(value, list) or len(value) != 2:
        raise Unusable(f"'is_human' is {shown(value)}, not [true, false] or [false, true]")
    labels = [(HUMAN if FLAGS[word] else MACHINE) if word in FLAGS else WORDS.get(word) for word in map(spelled, value)]
    if set(labels) != {HUMAN, MACHINE}:
        raise Unusable("exactly one text of a pair must be human")
    return labels.index(HUMAN)


def _number(value: Any) -> float | None:
    try:
        number = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def _is_score(fields: Mapping[str, Any], keys: Keys) -> bool:
    value = next((fields[key] for key in (*keys.label_keys(), "score") if key in fields), None)
    return (number := _number(value)) is not None and not number.is_integer()


def _light(fields: Mapping[str, Any]) -> dict[str, Any]:
    short = {key: value for key, value in fields.items() if key == "id" or len(str(value)) <= _LONGEST_NOTE}
    return {key: value if isinstance(value, str | int) else plain(value) for key, value in short.items()}


def _sound(records: Iterator[Record], problems: Problems, unusable: list[Id | None]) -> Iterator[tuple[Id, Record]]:
    """Each record that has an id. The others are reported, and listed by id where that can be read."""
    for record in records:
        case_id, cause = None, record.problem
        try:
            case_id = id_of(record.fields)
        except Unusable as error:
            cause = cause or str(error)
        if cause:
            problems.add(record.place, cause)
            unusable.append(case_id)
        elif case_id is not None:
            yield case_id, record


def _own_rows(dataset: Dataset, unusable: list[Id | None]) -> Iterator[tuple[Id, str, dict[str, Any]]]:
    """A labelled dataset's cases, just as `predict` takes and numbers them. One with no text still has its label."""
    if dataset.lost_ids:
        unusable.append(None)
    for case in dataset:
        if case.problem and case.fields.keys() <= {"id"}:
            unusable.append(case.id)
        elif case.id is not None:
            yield case.id, case.place, _light(case.fields)


@dataclass(frozen=True)
class Truth:
    is_pairs: bool
    classes: dict[Id, int]
    notes: dict[Id, dict[str, Any]]  # each line's other keys
    left_out: set[str]  # the ids of unusable lines, and those outside the sample
    lost_ids: bool  # whether some line was too broken to show its id
    dataset: Dataset | None  # the truth's own file, if that holds the texts too

    @classmethod
    def read(
        cls,
        path: Path,
        problems: Problems,
        keys: Keys | None = None,
        sample: int | None = None,
        seed: int = 0,
        dataset: Dataset | None = None,
    ) -> Truth:
        """A labelled dataset serves as its own truth.

        Of a repeated id the last label counts, as in PAN's evaluators. But where the id has several texts, here or in
        `dataset`, the first is scored, and so the first label counts.
        """
        keys = keys or Keys()
        source = Source.at(path, "truth")
        records = source.records({*keys.label_keys(), *keys.columns()})
        start = list(islice(records, RECORDS_THAT_DECIDE))
        sound = [record.fields for record in start if not record.problem]
        if not sound:
            raise PanDetectorError(
                f"{start[0].place}: {start[0].problem}" if start else f"{source.name}: no truth here"
            )
        if not keys.machine and 2 * sum(_is_score(fields, keys) for fields in sound) >= len(sound):
            raise PanDetectorError(f"{source.name} holds answers, not truth; are the files in the wrong order?")
        is_pairs = not keys.label and 2 * sum(_is_list(fields.get("is_human")) for fields in sound) >= len(sound)
        unusable: list[Id | None] = []
        cases = None
        if 2 * sum(bool(keys.layout_of(fields)) for fields in sound) > len(sound) or all("id" not in f for f in sound):
            cases = dataset if dataset and dataset.source == source else Dataset(source, problems, keys)
            rows, layout = list(_own_rows(cases, unusable)), cases.layout.texts
        else:
            found = _sound(chain(start, records), problems, unusable)
            rows, layout = [(case_id, record.place, _light(record.fields)) for case_id, record in found], ()
        labels = None if is_pairs else Labels([fields for *_, fields in rows], keys, source.name, layout)
        if labels and not labels.key:
            wanted = " or ".join(map(repr, keys.label_keys()))
            raise PanDetectorError(f"{start[0].place}: truth needs {wanted}; is this the dataset? See --label-key")

        classes: dict[Id, int] = {}
        notes: dict[Id, dict[str, Any]] = {}
        for case_id, place, fields in rows:
            try:
                label = labels.of(fields) if labels else _pair_class(fields.get("is_human"))
                if label is None:
                    raise Unusable(f"no {labels and labels.key!r}")
            except Unusable as cause:
                problems.add(place, str(cause))
                unusable.append(case_id)
                continue
            if case_id in classes:
                which = "first" if dataset and case_id in dataset.repeated else "last"
                problems.add(place, f"the id {shown(case_id)} is repeated; its {which} label counts")
                if which == "first":
                    continue
            classes[case_id], notes[case_id] = label, fields
        if not classes:
            raise PanDetectorError(f"{source.name}: no line is usable")
        everyone = dict.fromkeys([*classes, *(case_id for case_id in unusable if case_id is not None)])
        if not (drawn := [case_id for case_id in sampled(everyone, sample, seed) if case_id in classes]):
            raise PanDetectorError(f"{source.name}: no line of the sample is usable")
        left_out = set(map(str, everyone.keys() - drawn))
        classes, notes = {i: classes[i] for i in drawn}, {i: notes[i] for i in drawn}
        return cls(is_pairs, classes, notes, left_out, None in unusable, cases)

    def check_year(self, dataset: Dataset) -> None:
        if dataset.is_pairs != self.is_pairs:
            kinds = ("pairs", "single texts") if dataset.is_pairs else ("single texts", "pairs")
            raise PanDetectorError(f"{dataset.source.name}: different years: it holds {kinds[0]}, the truth {kinds[1]}")

    def y(self) -> np.ndarray:
        return np.array(list(self.classes.values()))

    @cached_property
    def _spellings(self) -> dict[Id, Id]:
        whole = {str(key).removesuffix(".0"): key for key in self.classes}
        numbers = {name + end: key for name, key in whole.items() if name.isdigit() for end in ("", ".0")}
        return numbers | {str(key): key for key in self.classes} | {key: key for key in self.classes}

    def own_id(self, other: Id) -> Id | None:
        """The truth's id for an id from another file, where a table may have made a string of 7, or 7.0."""
        return self._spellings.get(other, self._spellings.get(str(other)))

    def groups(self, key: str) -> dict[str, np.ndarray]:
        """The positions of the lines that share each value of a key.

        A source_id counts up to its first slash. As in training, a source goes by the first of its spellings.
        """
        spellings: dict[str, str] = {}
        positions: dict[str, list[int]] = {}
        for position, notes in enumerate(self.notes.values()):
            if notes.get(key) is not None:
                value = str(notes[key]).partition("/")[0] if key == "source_id" else str(notes[key])
                if key in _SOURCE_KEYS:
                    value = spellings.setdefault(folded_source(value), value.strip())
                positions.setdefault(value, []).append(position)
        return {value: np.array(positions[value]) for value in sorted(positions)}


def _check_answers(start: list[Record], is_pairs: bool, file: str) -> None:
    """Refuse a file that is something else."""
    key, other = answer_key(is_pairs), answer_key(not is_pairs)
    rows = [record.fields for record in start if not record.problem]
    values = [row.get(key, row.get("score")) for row in rows]
    if 2 * sum(_is_list(row.get("is_human")) for row in rows) > len(rows):
        raise PanDetectorError(f"{file} holds truth, not answers; are the files in the wrong order?")
    # Answers may hold their texts too, but then the numbers are scores and not classes.
    has_texts = any(Keys().layout_of(row) or _light(row).keys() != row.keys() for row in rows)
    if has_texts and all(_number(value) in (None, 0, 1) for value in values):
        raise PanDetectorError(f"{file} is a dataset, not answers; run `pan-detector predict` on it first")
    if 2 * sum(key not in row and other in row for row in rows) > len(rows):
        kinds = _KINDS[not is_pairs], _KINDS[is_pairs]
        raise PanDetectorError(f"{start[0].place}: different years: the answers are {kinds[0]}, the truth {kinds[1]}")


def _guess_at(answers: Collection[float]) -> str:
    """What answers that are no probabilities may be."""
    if all(p.is_integer() and -1 <= p < 10 for p in answers):
        return "; they look like class numbers, but only two classes are scored, so give the probability of class 1"
    are_percentages = min(answers) >= 0 and 2 <= max(answers) <= 100
    return "; they look like percentages, so divide them by 100" if are_percentages else ""


def read_answers(path: Path, truth: Truth, problems: Problems) -> np.ndarray:
    """The answers in the truth's order. A missing one is 0.5, and of repeated ids the last wins."""
    source = Source.at(path, "predictions")
    key = answer_key(truth.is_pairs)
    records = source.records({"id", "label", "is_human", "score"})
    start = list(islice(records, RECORDS_THAT_DECIDE))
    _check_answers(start, truth.is_pairs, source.name)
    answers: dict[Id, float] = {}
    for case_id, record in _sound(chain(start, records), problems, []):
        value = record.fields.get(key, record.fields.get("score"))
        if (number := _number(value)) is None:
            problems.add(record.place, f"{key!r} is {shown(value)}, not a finite number")
        elif (match := truth.own_id(case_id)) is not None:
            if match in answers:
                log.warning("%s: the id %s is repeated; its last answer counts", record.place, shown(case_id))
            answers[match] = number
        elif str(case_id) not in truth.left_out:
            if not truth.lost_ids:
                raise PanDetectorError(f"{record.place}: the id {shown(case_id)} is not in the truth")
            log.warning("%s: the id %s is on no usable line of the truth; left out", record.place, shown(case_id))
    if start and not answers:
        raise PanDetectorError(f"{source.name}: no line is a usable answer to a case of the truth")
    if missing := len(truth.classes) - len(answers):
        advice = "if `predict` had --sample, give the same here"
        share = f"{missing} of {len(truth.classes)}"
        log.warning("%s: %s answers are missing; each counts as 0.5; %s", source.name, share, advice)
    if outside := [p for p in answers.values() if not 0 <= p <= 1]:
        guess = _guess_at(answers.values())
        log.warning(
            "%s: %d answers are outside 0 to 1, and are clipped as PAN does%s", source.name, len(outside), guess
        )
    return np.array([answers.get(case_id, NON_ANSWER) for case_id in truth.classes])
