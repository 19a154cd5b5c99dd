"""A dataset with its truth, in memory."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import PanDetectorError
from ..files.problems import Problems, shown
from ..files.writing import write_jsonl
from ..text.labelled import HUMAN, MACHINE
from .cases import Dataset
from .layout import PAIR, TEXT_KEYS, Id, Keys
from .truth import Truth, answer_key

_NOT_NOTES = {"id", "is_human", "label", *TEXT_KEYS}


@dataclass(frozen=True)
class Item:
    """One case, with a label for each of its texts."""

    id: Id
    texts: tuple[str, ...]
    labels: tuple[int, ...]
    notes: dict[str, Any]


@dataclass(frozen=True)
class LabelledSet:
    items: list[Item]

    @classmethod
    def join(cls, dataset: Dataset, truth_path: Path, problems: Problems) -> LabelledSet:
        truth = Truth.read(truth_path, problems, dataset.keys, dataset=dataset)
        truth.check_year(dataset)
        cases = [(case, truth.own_id(case.id)) for case in dataset if case.texts and case.id is not None]
        if all(key is None for _, key in cases):
            raise PanDetectorError(f"{dataset.source.name}: none of its ids is in the truth")
        items = []
        not_notes = {*_NOT_NOTES, *dataset.layout.texts}
        for case, key in cases:
            if key is None or case.id is None:
                if str(case.id) not in truth.left_out:
                    problems.add(case.place, f"the id {shown(case.id)} is not in the truth")
                continue
            y = truth.classes[key]
            labels = ((MACHINE, HUMAN) if y else (HUMAN, MACHINE)) if truth.is_pairs else (y,)
            notes = {name: value for name, value in truth.notes[key].items() if name not in not_notes}
            items.append(Item(case.id, case.texts, labels, notes))
        return cls(items)

    @classmethod
    def read(
        cls, dataset: Path, truth: Path, problems: Problems, keys: Keys, sample: int | None = None, seed: int = 0
    ) -> LabelledSet:
        return cls.join(Dataset(dataset, problems, keys, sample, seed), truth, problems)

    @property
    def is_pairs(self) -> bool:
        return len(self.items[0].texts) == 2

    def y(self) -> np.ndarray:
        """For pairs, text1 is a machine's exactly when text2 is human."""
        return np.array([item.labels[0] for item in self.items])

    def write(self, folder: Path) -> None:
        keys = PAIR if self.is_pairs else ("text",)

        def truth(item: Item) -> dict[str, Any]:
            answer = [label == HUMAN for label in item.labels] if self.is_pairs else item.labels[0]
            return {"id": item.id, **item.notes, answer_key(self.is_pairs): answer}

        dataset_file, truth_file = files_of(folder)
        write_jsonl(truth_file, map(truth, self.items))
        write_jsonl(dataset_file, ({"id": i.id, **dict(zip(keys, i.texts, strict=True))} for i in self.items))


def files_of(folder: Path) -> list[Path]:
    return [folder / "dataset.jsonl", folder / "truth.jsonl"]
