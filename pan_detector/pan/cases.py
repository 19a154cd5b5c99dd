"""The cases of a dataset: checked once, then streamed."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from ..errors import PanDetectorError
from ..files.problems import Problems, shown
from ..files.source import Source
from ..text.labelled import HUMAN, MACHINE
from ..text.words import digest
from .layout import M4, PAIR, Id, Keys, Layout, Unusable, id_of, text_of

Value = TypeVar("Value")
_RECORDS_THAT_DECIDE = 200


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


class Dataset:
    """Reading reports every unusable line. `sample` keeps a seeded subset of the cases, in input order."""

    def __init__(
        self, path: Path, problems: Problems, keys: Keys | None = None, sample: int | None = None, seed: int = 0
    ) -> None:
        self.source = Source.at(path)
        self.keys = keys or Keys()
        start = list(islice(self.source.records(self.keys.columns()), _RECORDS_THAT_DECIDE))
        self.layout = Layout.of(start, self.keys, self.source.name)
        # Each id's position in the file. A sound line takes the id over from a broken one.
        self.positions: dict[Id, int] = {}
        broken: dict[Id, int] = {}
        for position, case in enumerate(self._parse()):
            if case.problem:
                problems.add(case.place, case.problem)
                if case.id is not None:
                    broken.setdefault(case.id, position)
            elif case.id in self.positions:
                problems.add(case.place, f"the id {shown(case.id)} is repeated; its first case counts")
            elif case.id is not None:
                self.positions[case.id] = position
        if not self.positions and not broken:
            raise PanDetectorError(f"{self.source.name}: no line is usable")
        self.positions |= {key: position for key, position in broken.items() if key not in self.positions}
        self.positions = sampled(self.positions, sample, seed)

    @property
    def is_pairs(self) -> bool:
        return self.layout.texts == PAIR

    def __len__(self) -> int:
        return len(self.positions)

    def ids(self) -> list[Id]:
        return sorted(self.positions, key=self.positions.__getitem__)

    def __iter__(self) -> Iterator[Case]:
        for position, case in enumerate(self._parse()):
            if case.id is not None and self.positions.get(case.id) == position:
                yield case

    def _parse(self) -> Iterator[Case]:
        for number, record in enumerate(self.source.records(self.keys.columns()), 1):
            parts: list[tuple[Id, tuple[str, ...], dict[str, Any]]] = [(number, self.layout.texts, record.fields)]
            if self.layout.texts == M4:
                shared = {**record.fields, "topic": f"{Path(record.file).name}/{number}"}
                parts = [
                    (f"{number}-human", M4[:1], {**shared, "label": HUMAN, "model": "human"}),
                    (f"{number}-machine", M4[1:], {**shared, "label": MACHINE}),
                ]
            for counted, keys, fields in parts:
                case_id = None
                try:
                    case_id = id_of(fields) if self.layout.has_ids else counted
                    texts = tuple(text_of(fields, key) for key in keys)
                except Unusable as cause:
                    yield Case(case_id, (), record.place, {}, record.problem or str(cause))
                else:
                    yield Case(case_id, texts, record.place, fields)
