"""Filtering a corpus: each shard is answered as by `predict`, and then split by its answers."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from glob import escape
from pathlib import Path, PurePath
from typing import Any

from ..errors import PanDetectorError
from ..files.ledger import Ledger
from ..files.splitting import split
from ..files.writing import json_line, plain, remove_partials, replacing_file
from ..pan.cases import Case, Dataset
from ..pan.rows import Rows
from ..results import Score
from .journal import read_answers
from .predicting import Job

log = logging.getLogger(__name__)
KEPT, DROPPED, ANSWERS = "kept", "dropped", "answers"
UNJUDGED = {
    "too_short": "too short",
    "unknown_language": "in a language that the model does not know",
    "no_encoder": "in a language whose networks could not be fetched",
    "missing": "unusable",
    "failed": "failed in scoring",
}


def status_of(score: Score) -> str:
    return "unknown_language" if score.status == "ok" and score.warnings else score.status


def unjudged(counts: Mapping[str, int]) -> str:
    """From counts by status."""
    causes = ", ".join(f"{counts[status]:,} {cause}" for status, cause in UNJUDGED.items() if counts.get(status))
    total = sum(counts.get(status, 0) for status in UNJUDGED)
    return f"{total:,} could not be judged" + f": {causes}" * bool(total)


def _counts_of(answers: Path) -> Path:
    return answers.with_name(f".{answers.stem}.counts")


@dataclass(frozen=True, kw_only=True)
class Filter(Job):
    """`names` has, for each file of answers, the name of its shard below kept/ and dropped/."""

    folder: Path
    names: Mapping[Path, PurePath]

    def outputs(self, answers: Path) -> list[Path]:
        return [answers, *(self.folder / side / self.names[answers] for side in (KEPT, DROPPED)), _counts_of(answers)]

    def ledger(self, answers: Path) -> Ledger:
        """Not among the rows, where the next program would take it for a shard."""
        return Ledger(self.folder)

    def answer(self, case: Case, scores: Sequence[Score]) -> dict[str, Any]:
        own = {"id": plain(case.fields.get("id", case.id)), "line": int(case.place.rpartition(":")[2])}
        return super().answer(case, scores) | own | {"status": status_of(scores[0])}

    def export(self, dataset: Dataset, answers: Path) -> None:
        assert isinstance(dataset, Rows)
        counts: Counter[str] = Counter()

        def rows() -> Iterator[tuple[int, int]]:
            for answer in read_answers(answers):
                is_dropped = answer["verdict"] == "machine"
                counts[DROPPED if is_dropped else answer["status"]] += 1
                yield answer["line"], is_dropped

        (_, kept, dropped, note), ledger = self.outputs(answers), self.ledger(answers)
        for path in kept, dropped:
            remove_partials(path.parent, escape(path.name))
        with replacing_file(kept, ledger) as first, replacing_file(dropped, ledger) as second:
            split(dataset.source, left := rows(), [first, second], dataset.ends_badly)
            if len(list(left)) > dataset.ends_badly or counts.total() != len(dataset):
                raise PanDetectorError(f"{dataset.source.name}: changed during the run")
        with replacing_file(note, ledger) as file:
            file.write(json_line(counts))

    def report(self, files: Iterable[Path]) -> None:
        counts = sum((Counter(json.loads(_counts_of(answers).read_bytes())) for answers in files), Counter[str]())
        log.info("Dropped %s rows to %s", f"{counts.pop(DROPPED, 0):,}", self.folder / DROPPED)
        log.info("Kept %s rows in %s, of which %s", f"{counts.total():,}", self.folder / KEPT, unjudged(counts))
