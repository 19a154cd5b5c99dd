"""A corpus as rows: every record counts, whatever its id, and nothing is held for each."""

from collections.abc import Iterator
from dataclasses import replace

from ..errors import PanDetectorError
from ..files.problems import Problems
from .cases import Case, Dataset
from .layout import Id


class Rows(Dataset):
    """The cases are single texts, numbered from 1. They have a length once they are `checked`."""

    def _index(self, problems: Problems, sample: int | None, seed: int) -> None:
        if self.is_pairs or self.is_two_sided:
            raise PanDetectorError(f"{self.source.name}: each row holds several texts; choose one with --text-key")
        self.layout = replace(self.layout, has_ids=False)

    def checked(self, problems: Problems) -> "Rows":
        for number, case in enumerate(self._parse(), 1):
            if case.problem:
                problems.add(case.place, case.problem)
            self.count, self.ends_badly = number, bool(case.problem)
        return self

    def __len__(self) -> int:
        return self.count

    def ids(self) -> list[Id]:
        return []

    def __iter__(self) -> Iterator[Case]:
        return self._parse()
