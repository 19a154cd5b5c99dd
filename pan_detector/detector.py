"""The Python interface."""

from __future__ import annotations

import hashlib
import logging
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import __version__
from .errors import PanDetectorError, first_line
from .pan.combine import logit, rule
from .results import Comparison, Document, Explanation, Provenance, Score, of_file
from .system import runtime
from .system.progress import chunked
from .text.language_names import language_name
from .text.marks import LeftOut
from .text.words import count_words

if TYPE_CHECKING:
    from .files.problems import Problems
    from .model.evidence import Evidence
    from .model.finding import Finding
    from .model.manifest import Manifest
    from .model.model import Model
    from .pan.cases import Case
    from .signals.excerpt import Excerpt

log = logging.getLogger(__name__)
CASCADE = "cascade"
_PLAIN = "one two three four five six seven eight nine ten"
_LONG = 10_000  # words; these take long enough to be announced
_SHORT = 100  # words
_UNANSWERED = {
    "unknown_language": ", and the method instant gives no answer for that. Use fast or the default.",
    "no_encoder": ". The networks for that are not on this machine and cannot be fetched, so it gets no answer.",
}


def _strings(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise TypeError("score() takes a list of texts; for one text, use score([text])[0]")
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):
        kind = type(texts).__name__
        raise TypeError(f"score() takes a list of texts, not a {kind}; give it the values or the column to score")
    texts = list(texts)
    for i, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"text {i} is {type(text).__name__}, not str")
    return texts


def check_prior(prior: float | None) -> None:
    if prior is not None and not 0 < prior < 1:
        raise PanDetectorError(f"the machine prior must lie between 0 and 1, such as 0.1, and not be {prior}")


def check_fpr(fpr: float, model: Model, methods: Iterable[str]) -> None:
    for method in methods:
        if fpr not in (rates := sorted({own.fpr for own in model.manifest.heads[method].thresholds})):
            known = " and ".join(map(str, rates))
            raise PanDetectorError(f"the model has thresholds for the false-positive rates {known}, and not for {fpr}")


def heads_for(method: str, place: Path) -> list[str]:
    """The methods of a model folder that `method` stands for, in the order in which they read."""
    from .model.manifest import read_manifest

    if method != CASCADE:
        return [method]
    return ["instant", "fast"] if "instant" in read_manifest(place).get("heads", ()) else ["fast"]


@dataclass(frozen=True, eq=False, repr=False)
class Detector:
    """Scores, compares and explains texts. Make one with `Detector.load()`. Threads may share it."""

    _model: Model
    _method: str
    _raw: bool = False
    _thorough: bool = False
    _prior: float | None = None
    _is_cascade: bool = False

    @classmethod
    def load(
        cls,
        model: str | PathLike[str] | None = None,
        *,
        method: str = "fused",
        device: str = "auto",
        precision: str = "auto",
        raw: bool = False,
        thorough: bool = False,
        machine_prior: float | None = None,
    ) -> Detector:
        """Open a model folder, by default the shipped one, and download its LMs if they are not cached.

        `machine_prior` is the share of machine texts that you expect among single texts. It moves their probabilities,
        and neither a verdict nor the answer for a pair.
        """
        check_prior(machine_prior)
        runtime.prepare()
        from .model import folder
        from .networks.hardware import Hardware

        heads = heads_for(method, place := folder.locate(None if model is None else Path(model)))
        opened = folder.load(place, heads, Hardware(device, precision))
        return cls(opened, heads[-1], raw, thorough, machine_prior, method == CASCADE)

    def _with_prior(self, p: float, method: str, part: Model) -> float:
        if self._prior is None:
            return p
        assumed = part.manifest.heads[method].calibration.prior
        return 1 / (1 + math.exp(-(logit(p) + logit(self._prior) - logit(assumed))))

    def _as_score(self, found: Finding, method: str) -> Score:
        language, part = found.whole.language, self._model.part(found.whole.language, method)
        warning = f"The text seems to be in {language_name(language or '')}"
        if found.status in _UNANSWERED:
            warning += _UNANSWERED[found.status]
        elif not found.is_known_language:
            known = ", ".join(
                map(language_name, dict.fromkeys(self._model.manifest.languages + part.manifest.languages))
            )
            warning += ", a language that the model does not know well." + f" It knows {known}." * bool(known)
        return Score(
            p_machine=self._with_prior(found.p_machine, method, part) if found.words_read else found.p_machine,
            verdict=found.verdict,
            language=language,
            status=found.status,
            words=found.whole.words,
            words_read=found.words_read,
            disguised=bool(found.whole.prose.disguises),
            warnings=() if found.is_known_language and found.status not in _UNANSWERED else (warning,),
            signals=found.features,
        )

    def _judged(self, wholes: Sequence[Excerpt], method: str, fpr: float) -> list[Score]:
        """In the cascade, `instant` settles the texts that it finds human or that pass its strictest threshold."""
        from .model.parts import judge

        if method != CASCADE:
            return [self._as_score(found, method) for found in judge(self._model, wholes, method, self._thorough, fpr)]
        if (instant := self._model.manifest.heads.get("instant")) is None:
            return self._judged(wholes, "fast", fpr)
        first = self._judged(wholes, "instant", min(own.fpr for own in instant.thresholds))
        unsure = [whole for whole, score in zip(wholes, first, strict=True) if score.verdict == "unsure"]
        second = iter(self._judged(unsure, "fast", fpr))
        return [next(second) if score.verdict == "unsure" else score for score in first]

    def _scores(self, texts: Sequence[str], methods: Sequence[str], fpr: float) -> list[dict[str, Score]]:
        """By method. The methods share what the LMs have read."""
        wholes = [self._model.excerpt(text, self._raw) for text in texts]
        found = {method: self._judged(wholes, method, fpr) for method in methods}
        return [{method: found[method][i] for method in methods} for i in range(len(texts))]

    def score(self, texts: Iterable[str], *, fpr: float = 0.01) -> list[Score]:
        """One score for each text, in order. `fpr` chooses the threshold for the verdict machine."""
        texts, method = _strings(texts), CASCADE if self._is_cascade else self._method
        check_fpr(fpr, self._model, [self._method])
        scores: dict[str, Score] = {}
        for chunk in chunked(dict.fromkeys(texts), self._model.chunk(self._method)):
            scores.update(zip(chunk, (own[method] for own in self._scores(chunk, [method], fpr)), strict=True))
        return [scores[text] for text in texts]

    def compare(self, text1: str, text2: str, *, combine: str = "difference") -> Comparison:
        """PAN 2024's question: which of two texts is the human one? `combine` is difference or odds."""
        answer = rule(combine)
        first, second = replace(self, _prior=None).score([text1, text2])
        return Comparison(p_text2_human=answer(first.p_machine, second.p_machine), score1=first, score2=second)

    def _notices(self, score: Score, found: Evidence, manifest: Manifest) -> Iterator[str]:
        from .signals.excerpt import FEWEST_WORDS

        prose = found.finding.whole.prose
        if score.status == "too_short":
            yield f"A text of fewer than {FEWEST_WORDS} words gets no score."
        elif score.words_read and score.words < _SHORT:
            judged = " judged" * bool(prose.unjudged_share)
            yield f"With only {score.words} words{judged}, this text is too short to judge well."
        yield from score.warnings
        yield from prose.notices
        if score.disguised:
            yield "Hidden or look-alike characters were undone before scoring. They count for neither side."
        if manifest.passages is None:
            yield "This model judges a text only as a whole, so it cannot point to machine-written passages."
        elif not set(manifest.passages.signals) & set(manifest.heads[self._method].signals):
            yield f"The method {self._method} gives the verdict but does not mark the passages, so they can disagree."
        if 0 < score.words_read < score.words:
            yield f"The score rests on {score.words_read} of the text's {score.words} words."

    def _technical_notes(self, score: Score, found: Evidence, manifest: Manifest) -> Iterator[str]:
        if manifest.stale_thresholds:
            yield "The datastore has grown since the thresholds were set, so the verdict's error rate is unknown."
        if "exagpt" not in manifest.pipeline.signals:
            yield "This model was trained without the exagpt signal, so it has no spans to show."
        if found.p_overall != 0.5 and score.verdict == ("human" if found.p_overall > 0.5 else "machine"):
            yield "The mean of the spans disagrees with the verdict. Other signals decided it."

    def _provenance(self, text: str) -> Provenance:
        settings, checksum = signature(self), hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()
        model, today = settings.pop("model"), date.today().isoformat()
        return Provenance(date=today, release=__version__, model=model, settings=settings, text_sha256=checksum)

    def explain(self, text: str, *, ranks: bool = True) -> Explanation:
        """The score with its evidence. `ranks=False` leaves out `tokens`, which cost an LM pass over the whole text."""
        from .model import evidence
        from .model.finding import VERDICT_FPR
        from .model.parts import is_ready

        whole, method = self._model.excerpt(_strings([text])[0], self._raw), self._method
        if is_read := is_ready(self._model, model := self._model.part(whole.language, method), method):
            found = evidence.gather(model, whole, method, self._thorough)
        else:
            found = evidence.Evidence(model.unread(whole, method, self._thorough, VERDICT_FPR, "no_encoder"), [], [])
        finding, score = found.finding, self._as_score(found.finding, method)
        head, settings = (
            model.manifest.heads[method].in_language(whole.language),
            model.manifest.passages_in(whole.language),
        )
        contributions = head.contributions(finding.features, finding.words_read) if finding.words_read else {}
        ranks = ranks or any(model.signals[name].shows_ranks for name in head.signals)
        is_measured = finding.may_accuse and not model.manifest.stale_thresholds
        return Explanation(
            text=text,
            method=method,
            p_machine=score.p_machine,
            p_overall=found.p_overall,
            verdict=score.verdict,
            status=score.status,
            language=score.language,
            threshold=self._with_prior(finding.threshold.p_machine, method, model),
            contributions=contributions,
            spans=found.spans,
            tokens=evidence.tokens(whole, model.reader) if ranks and is_read else [],
            highlights=evidence.highlights(model, method, whole) if finding.words_read else [],
            disguises=whole.prose.disguises,
            notices=list(self._notices(score, found, model.manifest)),
            technical_notes=list(self._technical_notes(score, found, model.manifest)),
            words=whole.words,
            baseline=logit(score.p_machine) - sum(contributions.values()),
            passages=found.passages,
            machine_share=finding.machine_share,
            mixed={"machine", "human"} <= {passage.verdict for passage in found.passages},
            left_out=[LeftOut(start=start, end=end, reason=reason) for start, end, reason in whole.prose.left_out],
            unjudged_share=whole.prose.unjudged_share,
            verdict_fpr=finding.threshold.fpr_reached if is_measured else None,
            passage_fpr=settings.fpr_at(whole.words) if settings else None,
            worst_genre=finding.threshold.worst_genre if is_measured else None,
            worst_fpr=finding.threshold.worst_fpr if is_measured else None,
            provenance=self._provenance(text),
        )

    def scan(self, paths: str | PathLike[str] | Iterable[str | PathLike[str]]) -> list[Document]:
        """A row for each file of these files and folders, or for each text of one dataset. Nothing is written."""
        from .documents.inputs import Inputs

        inputs = Inputs([Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths)))
        words_at_hand(self)
        return [scan_row(self, case, inputs.problems)[0] for case in inputs]


def signature(detector: Detector) -> dict[str, Any]:
    """All that its scores depend on."""
    prior = {} if detector._prior is None else {"machine_prior": detector._prior}
    model = {"model": detector._model.checksum, "precision": detector._model.reader.hardware.precision}
    return {"method": detector._method, **model, "raw": detector._raw, **prior, "thorough": detector._thorough}


def words_at_hand(detector: Detector) -> list[str]:
    """What its evidence can quote from. Call this before a scan, to fetch the quotations outside its progress bar."""
    from .model.spans import at_hand
    from .signals.exagpt import ExaGpt

    model = detector._model
    signal = model.signals["exagpt"] if "exagpt" in model.manifest.pipeline.signals else None
    return at_hand(signal.store) if isinstance(signal, ExaGpt) else []


def scan_row(detector: Detector, case: Case, problems: Problems) -> tuple[Document, Explanation | None]:
    """One document's row, whatever goes wrong with the document."""
    assert case.id is not None
    if case.problem:
        return Document(id=case.id, problem=case.problem), None
    (text,) = case.texts
    if (words := count_words(text)) > _LONG:
        log.info("%s: reading %s words", case.place, f"{words:,}")
    try:
        found = of_file(detector.explain(text, ranks=False), case.sha256)
    except Exception as error:  # whatever it is, the other documents are still judged
        detector.explain(_PLAIN, ranks=False)  # if this fails too, the model is to blame, and the run ends
        problems.add(case.place, cause := f"scoring failed: {first_line(error)}")
        return Document(id=case.id, problem=cause), None
    document = Document(
        id=case.id,
        verdict=found.verdict,
        status=found.status,
        p_machine=found.p_machine,
        machine_share=found.machine_share,
        unjudged_share=found.unjudged_share,
        mixed=found.mixed,
        words=found.words,
        passages=found.passages,
        notices=found.notices,
        provenance=found.provenance,
        text=text,
    )
    return document, found
