"""Counting a corpus's scores, to estimate its machine share."""

import heapq
import json
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import PanDetectorError
from ..files.problems import Problems
from ..model.histograms import Histograms
from ..model.mixture import estimate
from ..pan.cases import Case
from ..pan.rows import Rows
from ..results import Score
from ..system.progress import chunked, progress
from .filtering import UNJUDGED, status_of
from .methods import Method
from .predicting import score_each

_MOST_GROUPS = 200


def cases_of(files: Sequence[Path], read: Callable[[Path], Rows], problems: Problems) -> Iterator[Case]:
    """Among several files, an unusable one costs only itself."""
    with progress("Reading files", len(files)) as advance:
        for file in files:
            try:
                for case in read(file):
                    if case.problem:
                        problems.add(case.place, case.problem)
                    yield case
            except (PanDetectorError, OSError) as error:
                if problems.strict or len(files) == 1:
                    raise
                problems.add("A shard is left out", str(error))
            advance(1)


def sample_of(cases: Iterable[Case], size: int, seed: int) -> list[Case]:
    """Each row of the whole corpus has the same chance."""
    rng = random.Random(seed)
    return heapq.nsmallest(size, cases, key=lambda _: rng.random())


@dataclass
class Tally:
    """Of all the texts by status, and of the judged ones by length and score, for each part of the model."""

    parts: dict[int, tuple[Histograms, np.ndarray]] = field(default_factory=dict)
    statuses: Counter[str] = field(default_factory=Counter)

    def add(self, score: Score, histograms: Histograms) -> None:
        counts = histograms.count(np.array([score.p_machine]), np.array([score.words]))
        self.parts[id(histograms)] = histograms, counts + self.parts.get(id(histograms), (None, 0))[1]

    def result(self, seed: int) -> dict[str, Any]:
        """The parts' estimates weigh as their texts."""
        texts, found = self.statuses["ok"], dict.fromkeys(["share", "low", "high"])
        if texts:
            totals = [
                counts.sum() * np.array(astuple(estimate(counts, own, seed))) for own, counts in self.parts.values()
            ]
            found = dict(zip(found, (np.sum(totals, 0) / texts).round(4).tolist(), strict=True))
        return found | {"texts": texts, "unjudged": {status: self.statuses[status] for status in UNJUDGED}}


def _group(case: Case, key: str) -> str:
    return value if isinstance(value := case.fields.get(key), str) else json.dumps(value, default=str).strip('"')


def tally(
    cases: Iterable[Case], method: Method, by: str | None, problems: Problems, advance: Callable[[int], None]
) -> dict[str | None, Tally]:
    """For all the cases under None, and for each value of the key `by`."""
    found: dict[str | None, Tally] = defaultdict(Tally, {None: Tally()})
    for chunk in chunked(cases, method.chunk):
        scores = iter(score_each(method, [text for case in chunk for text in case.texts]))
        for case in chunk:
            score = next(scores) if case.texts else None
            status, histograms = "missing", None
            if isinstance(score, str):
                problems.add(case.place, score)
                status = "failed"
            elif score and (status := status_of(score)) == "ok":
                histograms = method.histograms(score.language)
            for group in {None, by and _group(case, by)}:
                found[group].statuses[status] += 1
                if histograms and isinstance(score, Score):
                    found[group].add(score, histograms)
        if len(found) > _MOST_GROUPS + 1:
            raise PanDetectorError(f"--by {by}: more than {_MOST_GROUPS} values; choose a key that has fewer")
        advance(len(chunk))
    return found
