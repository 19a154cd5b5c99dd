"""Answering a dataset, chunk by chunk, so that a crash loses little and a bad text costs only itself."""

import json
import logging
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from .. import __version__
from ..errors import ClusterError, PanDetectorError, first_line
from ..files.ledger import Ledger
from ..files.problems import Problems, shown
from ..files.writing import discard, plain
from ..pan.cases import Case, Dataset
from ..pan.combine import rule
from ..pan.truth import NON_ANSWER, answer_key
from ..results import Score
from ..system.progress import progress
from ..text.language import language
from ..text.words import digest, without_surrogates
from .exports import write_table
from .journal import open_journal
from .methods import Method

log = logging.getLogger(__name__)
ANSWERS = "predictions.jsonl"
DETAILS = "verdict", "language", "words", "words_read", "status"
_REMEMBERED = 20_000  # the latest texts, which are not scored again if they recur
_MISSING, _FAILED = (Score(p_machine=NON_ANSWER, words=0, words_read=0, status=own) for own in ("missing", "failed"))


@dataclass(frozen=True)
class Job:
    """What is done with each dataset of a run.

    `keep` maps a key of the answers to the input's key that fills it. `details` are the fields of each text's `Score`
    that the answers show.
    """

    method: Method
    combine: str = "difference"
    keep: dict[str, str] = field(default_factory=dict)
    parquet: bool = False
    details: tuple[str, ...] = ()

    @property
    def signature(self) -> dict[str, Any]:
        shown = {"keep": self.keep, "details": self.details}
        return {"version": __version__, "combine": self.combine, **shown, **self.method.signature}

    @cached_property
    def warm_up(self) -> Callable[[], None]:
        """Once in a run, and only if something is left to score."""
        return cache(self.method.warm_up)

    def outputs(self, answers: Path) -> list[Path]:
        return [answers, answers.with_suffix(".parquet")] if self.parquet else [answers]

    def ledger(self, answers: Path) -> Ledger:
        return Ledger(answers.parent)

    def answer(self, case: Case, scores: Sequence[Score]) -> dict[str, Any]:
        p, is_pair = [score.p_machine for score in scores], len(scores) == 2
        stands_in = _MISSING in scores or _FAILED in scores
        answer = NON_ANSWER if stands_in else rule(self.combine)(*p) if is_pair else p[0]
        details = {key: getattr(scores[i], name) for key, i, name in _detail_keys(self.details, is_pair)}
        kept = {name: case.fields.get(own) for name, own in self.keep.items()}
        return {"id": case.id, answer_key(is_pair): answer, **plain(details | kept)}

    def export(self, dataset: Dataset, answers: Path) -> None:
        """Make the other outputs from the finished answers."""
        if self.parquet:
            maps = [key for key, _, name in _detail_keys(self.details, dataset.is_pairs) if name == "signals"]
            write_table(self.outputs(answers)[1], answers, dataset, self.keep, maps)


def _detail_keys(details: Sequence[str], is_pair: bool) -> list[tuple[str, int, str]]:
    """Each key of an answer, with the number of its text and the field of that text's `Score`."""
    return [(name + end, i, name) for i, end in enumerate("12" if is_pair else [""]) for name in details]


def kept_keys(names: Sequence[str] | None) -> dict[str, str]:
    return {name: key for name in names or [] if (key := name.strip().lower()) != "id"}


def check_kept(dataset: Dataset, keep: dict[str, str], details: Sequence[str]) -> None:
    taken = {answer_key(dataset.is_pairs), *(key for key, *_ in _detail_keys(details, dataset.is_pairs))}
    for name, key in keep.items():
        if key in taken:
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
    cases: Iterable[tuple[Case, list[str | None]]], known: OrderedDict[str, Score | str], size: int
) -> Iterator[tuple[list[tuple[Case, list[str | None]]], dict[str, Case]]]:
    """Runs of cases, each with its texts that are not yet `known` and the first case that holds them."""
    chunk, new = [], dict[str, Case]()
    for case, texts in cases:
        chunk.append((case, texts))
        for text in (text for text in texts if text is not None):
            if (key := digest(text)) in known:
                known.move_to_end(key)
            else:
                new.setdefault(text, case)
        if len(new) >= size or len(chunk) >= 8 * size:
            yield chunk, new
            chunk, new = [], {}
            while len(known) > _REMEMBERED:
                known.popitem(last=False)
    if chunk:
        yield chunk, new


def _texts(case: Case, dataset: Dataset, job: Job) -> list[str | None]:
    """None is a missing text. The sound half of a broken pair is scored only for its details."""
    if not case.problem:
        return list(case.texts)
    found = [case.fields.get(key) for key in dataset.layout.texts] if dataset.is_pairs else [None]
    return [text if job.details and isinstance(text, str) else None for text in found]


def _remembered(score: Score, text: str, job: Job) -> Score | str:
    if not 0 <= score.p_machine <= 1:
        return f"the score {score.p_machine} is not in [0, 1]"
    if job.details and job.method.is_foreign:
        score = replace(score, language=language(without_surrogates(text[:1000])))
    return score if "signals" in job.details else replace(score, signals={})


def _answered(
    cases: Iterable[Case], dataset: Dataset, job: Job, problems: Problems
) -> Iterator[list[tuple[dict[str, Any], str | None]]]:
    """Chunk by chunk, each case's answer, and the cause if that only stands in for a score.

    An empty cause is no fault of the case, but the next run tries it again too.
    """
    known: OrderedDict[str, Score | str] = OrderedDict()  # by the text's hash: its score, or why there is none
    remarks: Counter[str] = Counter()
    for chunk, new in _chunks(((case, _texts(case, dataset, job)) for case in cases), known, job.method.chunk):
        for (text, case), result in zip(new.items(), score_each(job.method, list(new)), strict=True):
            if isinstance(result, Score):
                for warning in result.warnings:
                    if warning not in remarks:
                        log.warning("%s: %s", case.place, warning)
                remarks.update(result.warnings)
                remarks["Hidden or look-alike characters were undone."] += result.disguised
                result = _remembered(result, text, job)
            known[digest(text)] = result
        answers = []
        for case, texts in chunk:
            results = [_MISSING if text is None else known[digest(text)] for text in texts]
            if cause := next((result for result in results if isinstance(result, str)), None):
                problems.add(case.place, cause)
            elif any(isinstance(own, Score) and own.status == "no_encoder" for own in results):
                cause = ""
            answers.append((job.answer(case, [_FAILED if isinstance(own, str) else own for own in results]), cause))
        yield answers
    for remark, count in (+remarks).items():
        log.warning("In %d of the texts: %s", count, remark)


def predict(dataset: Dataset, job: Job, answers: Path, problems: Problems, stale: Sequence[Path] = ()) -> list[str]:
    """Returns why each case that has no score has none. `stale` files are made from the answers, and go with them."""
    content = digest(json.dumps([*dataset.source.checksums(), dataset.layout.texts, dataset.ids()]))
    causes: list[str] = []
    with open_journal(answers, {"input": content, **job.signature}) as journal:
        if done := journal.resume():
            log.info("Resuming: %d of %d cases are already answered", done, len(dataset))
        else:
            for path in (*stale, *job.outputs(answers)[1:]):
                discard(path, job.ledger(answers))
        if done < len(dataset) or journal.failures:
            job.warm_up()
        if failed := set(journal.failures):
            log.info("Scoring again the %d cases that failed", len(failed))
            cases = (case for index, case in enumerate(dataset) if index in failed)
            again = [result for chunk in _answered(cases, dataset, job, problems) for result in chunk]
            journal.amend(
                {i: answer for i, (answer, cause) in zip(sorted(failed), again, strict=True) if cause is None}
            )
            causes += [cause for _, cause in again if cause]
        if done < len(dataset):
            with progress("Answering", len(dataset), done) as advance:
                for chunk in _answered(islice(dataset, done, None), dataset, job, problems):
                    journal.note_failures([index for index, (_, cause) in enumerate(chunk, done) if cause is not None])
                    journal.append(answer for answer, _ in chunk)
                    causes += [cause for _, cause in chunk if cause]
                    done += len(chunk)
                    advance(len(chunk))
        job.export(dataset, answers)
    return causes


def predict_one(dataset: Dataset, job: Job, answers: Path, problems: Problems, stale: Sequence[Path] = ()) -> None:
    """A run's only dataset."""
    if len(causes := predict(dataset, job, answers, problems, stale)) == len(dataset) > 1:
        raise PanDetectorError(f"no case could be scored: {causes[0]}")
