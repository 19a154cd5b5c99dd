"""Answering a dataset, chunk by chunk, so that a crash loses little and a bad text costs only itself."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from .. import __version__
from ..errors import ClusterError, PanDetectorError, first_line
from ..files.problems import Problems, shown
from ..files.writing import discard, plain
from ..pan.cases import Case, Dataset
from ..pan.combine import rule
from ..pan.truth import NON_ANSWER, answer_key
from ..results import Score
from ..system.progress import progress
from ..text.words import digest
from .exports import write_table
from .journal import open_journal
from .methods import Method

log = logging.getLogger(__name__)
ANSWERS = "predictions.jsonl"


@dataclass(frozen=True)
class Job:
    """What is done with each dataset of a run. `keep` maps a key of the answers to the input's key that fills it."""

    method: Method
    combine: str
    keep: dict[str, str]
    parquet: bool

    @property
    def signature(self) -> dict[str, Any]:
        return {"version": __version__, "combine": self.combine, "keep": self.keep, **self.method.signature}

    @cached_property
    def warm_up(self) -> Callable[[], None]:
        """Once in a run, and only if something is left to score."""
        return cache(self.method.warm_up)

    def outputs(self, answers: Path) -> list[Path]:
        return [answers, answers.with_suffix(".parquet")] if self.parquet else [answers]


def check_kept(dataset: Dataset, keep: dict[str, str]) -> None:
    for name, key in keep.items():
        if key == answer_key(dataset.is_pairs):
            raise PanDetectorError(f"--keep {name}: the answers have a key of that name; join the files by id")
        if key not in dataset.first_keys:
            found = shown(sorted(dataset.first_keys))
            raise PanDetectorError(f"{dataset.source.name}: --keep {name}: no such key; it has {found}")


def score_each(method: Method, texts: Sequence[str]) -> list[Score | str]:
    """A score for each text, or the reason why it has none."""
    try:
        return list(method.score(texts)) if texts else []
    except ClusterError:
        raise
    except Exception as error:  # whatever else it is, the other texts are still answered
        if len(texts) == 1:
            return [f"scoring failed: {first_line(error)}"]
    return [result for text in texts for result in score_each(method, [text])]


def _chunks(
    cases: Iterable[Case], known: dict[str, float | str], size: int
) -> Iterator[tuple[list[Case], dict[str, Case]]]:
    """Runs of cases, each with its texts that are not yet `known` and the first case that holds them."""
    chunk: list[Case] = []
    new: dict[str, Case] = {}
    for case in cases:
        chunk.append(case)
        for text in case.texts:
            if digest(text) not in known:
                new.setdefault(text, case)
        if len(new) >= size or len(chunk) >= 8 * size:
            yield chunk, new
            chunk, new = [], {}
    if chunk:
        yield chunk, new


def _answered(
    cases: Iterable[Case], is_pairs: bool, job: Job, problems: Problems
) -> Iterator[list[tuple[dict[str, Any], str | None]]]:
    """Chunk by chunk, each case's answer, and the cause if that only stands in for a score."""
    known: dict[str, float | str] = {}  # by the text's hash: P(machine), or why there is none
    remarks: Counter[str] = Counter()
    method, key, pair = job.method, answer_key(is_pairs), rule(job.combine)
    for chunk, new in _chunks(cases, known, method.chunk):
        for (text, case), result in zip(new.items(), score_each(method, list(new)), strict=True):
            if isinstance(result, Score):
                for warning in result.warnings:
                    if warning not in remarks:
                        log.warning("%s: %s", case.place, warning)
                remarks.update(result.warnings)
                remarks["Hidden or look-alike characters were undone."] += result.disguised
                p = result.p_machine
                known[digest(text)] = p if 0 <= p <= 1 else f"the score {p} is not in [0, 1]"
            else:
                known[digest(text)] = result
        answers = []
        for case in chunk:
            results = [known[digest(text)] for text in case.texts]
            scores = [p for p in results if not isinstance(p, str)]
            if cause := next((result for result in results if isinstance(result, str)), None):
                problems.add(case.place, cause)
            answer = NON_ANSWER if cause or not scores else pair(*scores) if is_pairs else scores[0]
            kept = {name: plain(case.fields.get(own)) for name, own in job.keep.items()}
            answers.append(({"id": case.id, key: answer, **kept}, cause))
        yield answers
    for remark, count in (+remarks).items():
        log.warning("In %d of the texts: %s", count, remark)


def predict(dataset: Dataset, job: Job, answers: Path, problems: Problems, stale: Sequence[Path] = ()) -> list[str]:
    """Returns why each case that has no score has none. `stale` files are made from the answers, and go with them."""
    ids = dataset.ids()
    content = digest(json.dumps([*dataset.source.checksums(), dataset.layout.texts, ids]))
    causes: list[str] = []
    with open_journal(answers, {"input": content, **job.signature}) as journal:
        if done := journal.resume():
            log.info("Resuming: %d of %d cases are already answered", done, len(ids))
        else:
            for path in (*stale, *job.outputs(answers)[1:]):
                discard(path)
        if done < len(ids) or journal.failures:
            job.warm_up()
        if failed := set(journal.failures):
            log.info("Scoring again the %d cases that failed", len(failed))
            cases = (case for index, case in enumerate(dataset) if index in failed)
            again = [result for chunk in _answered(cases, dataset.is_pairs, job, problems) for result in chunk]
            journal.amend({i: answer for i, (answer, cause) in zip(sorted(failed), again, strict=True) if not cause})
            causes += [cause for _, cause in again if cause]
        if done < len(ids):
            with progress("Answering", len(ids), done) as advance:
                for chunk in _answered(islice(dataset, done, None), dataset.is_pairs, job, problems):
                    journal.note_failures([index for index, (_, cause) in enumerate(chunk, done) if cause])
                    journal.append(answer for answer, _ in chunk)
                    causes += [cause for _, cause in chunk if cause]
                    done += len(chunk)
                    advance(len(chunk))
        if job.parquet:
            write_table(job.outputs(answers)[1], answers, dataset, job.keep)
    return causes
