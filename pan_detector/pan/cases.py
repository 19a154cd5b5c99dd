"""The cases of a dataset: checked once, then streamed."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from ..errors import PanDetectorError
from ..files.problems import Problems, shown, warn_once
from ..files.source import Source
from ..text.words import digest
from .layout import PAIR, RECORDS_THAT_DECIDE, Id, Keys, Layout, Unusable, id_of, text_of
from .published import TWO_SIDED, mage_notes, sides

Value = TypeVar("Value")


def sampled(by_id: dict[Id, Value], size: int | None, seed: int) -> dict[Id, Value]:
    """The draw depends on ids alone, so a dataset and its truth give the same subset. M4's two cases stay together."""
    if size is None:
        return by_id
    lots = {key: digest(f"{seed} {str(key).removesuffix('-human').removesuffix('-machine')}") for key in by_id}
    kept = set(heapq.nsmallest(size, lots, key=lots.__getitem__))
    return {key: value for key, value in by_id.items() if key in kept}


@dataclass(frozen=True)
class Case:
    """A pair or a single text. A case with a `problem` has no texts, and an id only if that could be read."""

    id: Id | None
    texts: tuple[str, ...]
    place: str
    fields: dict[str, Any]
    problem: str | None = None
    sha256: str | None = None  # of the file, where the case is a whole one


class Dataset:
    """Reading reports every unusable line. `sample` keeps a seeded subset of the cases, in input order."""

    def __init__(
        self,
        path: Path | Source,
        problems: Problems,
        keys: Keys | None = None,
        sample: int | None = None,
        seed: int = 0,
    ) -> None:
        self.source = path if isinstance(path, Source) else Source.at(path)
        self.keys = keys or Keys()
        start = list(islice(self.source.records(self.keys.columns()), RECORDS_THAT_DECIDE))
        self.first_keys = {key for record in start for key in record.fields}
        self.layout = Layout.of(start, self.keys, self.source.name)
        self._index(problems, sample, seed)

    def _index(self, problems: Problems, sample: int | None, seed: int) -> None:
        # Each id's position in the file. A sound line takes the id over from a broken one.
        self.positions: dict[Id, int] = {}
        self.repeated: set[Id] = set()
        self.lost_ids = False  # whether some line was too broken to show its id
        broken: dict[Id, int] = {}
        empty: list[str] = []
        for position, case in enumerate(self._parse()):
            if case.problem:
                problems.add(case.place, case.problem)
                self.lost_ids |= case.id is None or not case.fields
                if case.id is not None:
                    broken.setdefault(case.id, position)
            elif case.id in self.positions:
                self.repeated.add(case.id)
                problems.add(case.place, f"the id {shown(case.id)} is repeated; its first case counts")
            elif case.id is not None:
                self.positions[case.id] = position
                if not all(text.strip() for text in case.texts):
                    empty.append(case.place)
        if empty:
            more = f", and so it is in {len(empty) - 1} more of the cases" if empty[1:] else ""
            warn_once(f"{empty[0]}: the text is empty{more}; if this is no case, such as a row of totals, remove it")
        if not self.positions and not broken:
            raise PanDetectorError(f"{self.source.name}: no line is usable")
        self.broken = {key: position for key, position in broken.items() if key not in self.positions}
        self.positions = sampled(self.positions | self.broken, sample, seed)

    @property
    def is_pairs(self) -> bool:
        return self.layout.texts == PAIR

    @property
    def is_two_sided(self) -> bool:
        return self.layout.texts in TWO_SIDED

    def __len__(self) -> int:
        return len(self.positions)

    def ids(self) -> list[Id]:
        return sorted(self.positions, key=self.positions.__getitem__)

    def __iter__(self) -> Iterator[Case]:
        count = 0
        for position, case in enumerate(self._parse()):
            if case.id is not None and self.positions.get(case.id) == position:
                if case.problem and case.id not in self.broken:
                    break
                count += 1
                yield case
        if count < len(self):
            raise PanDetectorError(
                f"{self.source.name}: changed during the run: only {count} of its {len(self)} cases are still there"
            )

    def _parse(self) -> Iterator[Case]:
        for number, record in enumerate(self.source.records(self.keys.columns()), 1):
            parts: list[tuple[Id, tuple[str, ...], dict[str, Any]]]
            if self.is_two_sided:
                own = self.keys.layout_of(record.fields)  # M4's files may have been joined
                layout = own if own in TWO_SIDED else self.layout.texts
                parts = [
                    (name, (key,), fields) for name, key, fields in sides(record.fields, layout, number, record.file)
                ]
            else:
                parts = [(number, self.layout.texts, mage_notes(record.fields) | record.fields)]
            for counted, keys, fields in parts:
                case_id = None
                try:
                    case_id = id_of(fields) if self.layout.has_ids else counted
                    texts = tuple(text_of(fields, key) for key in keys)
                except Unusable as cause:
                    yield Case(case_id, (), record.place, fields, record.problem or str(cause))
                else:
                    yield Case(case_id, texts, record.place, fields)
