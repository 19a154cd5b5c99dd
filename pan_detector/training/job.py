"""One training run, from labelled texts to a model folder."""

import fnmatch
import json
import logging
import shutil
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np

from .. import __version__
from ..errors import PanDetectorError
from ..files.folder import Folder
from ..files.writing import prepare_outputs, replacing_folder, write_bytes, write_json
from ..model import folder as model_folder
from ..model.manifest import NAME, WORDS, Manifest, read_manifest
from ..model.passages import PassageSettings
from ..networks.hardware import Hardware
from ..networks.hub import pin
from ..networks.reader import Reader
from ..networks.spec import Checkpoint
from ..networks.tokenizer import Tokenizer
from ..networks.trace import Depth
from ..pan.pairs import make_pairs
from ..report.plots import importance
from ..running.executor import Executor
from ..signals import SIGNALS
from ..signals.probe import Probe
from ..signals.signal import Context, SentenceSignal
from ..text.labelled import HUMAN, MACHINE, LabelledText
from ..text.overlap import fingerprints
from ..text.vocabulary import vocabulary
from . import anchors, passages
from .extraction import extract
from .figures import known_languages
from .fitters import Setup, fit_signals
from .folds import hold_out
from .heads import fit_heads
from .preset import Preset
from .rows import OTHER, Rows
from .sample import draw, taught
from .summary import summarise

log = logging.getLogger(__name__)
SUMMARY = "summary.json"
_REPORTS = (SUMMARY, "importance.png", "holdout/dataset.jsonl", "holdout/truth.jsonl")  # no part of a model


@dataclass(frozen=True, kw_only=True)
class Job:
    preset: Preset
    hardware: Hardware
    executor: Executor
    cache: Path
    seed: int
    max_texts: int | None
    holdout: float
    without: Collection[str]
    quotes: bool
    roberta: str | None


def check_destination(out: Path, inputs: Collection[Path]) -> None:
    """Only an empty folder or a model is ever replaced."""
    prepare_outputs(inputs, [out])
    if out.exists() and (not out.is_dir() or (any(out.iterdir()) and not model_folder.is_model(out))):
        raise PanDetectorError(f"{out}: this is not a model folder, so it is not replaced; choose another place")


@contextmanager
def replacing_model(out: Path) -> Iterator[Path]:
    """What the user put in the old folder stays."""
    try:
        listed = list(read_manifest(out).get("files", ()))
    except PanDetectorError:  # there is none yet, or it is damaged
        listed = []
    with replacing_folder(out, [NAME, *_REPORTS, *listed]) as folder:
        yield folder


def copy_model(source: Path, out: Path) -> None:
    if source.resolve() != out.resolve():
        with replacing_model(out) as folder:
            Folder(source, read_manifest(source)["files"]).copy_to(folder)
            shutil.copyfile(source / NAME, folder / NAME)


def split(texts: Sequence[LabelledText], job: Job) -> tuple[list[LabelledText], list[LabelledText]]:
    kept, aside = hold_out(texts, job.holdout, job.seed)
    if job.holdout and {text.label for text in aside} != {HUMAN, MACHINE}:
        raise PanDetectorError(f"--holdout {job.holdout} sets too few topics aside to make a pair; raise it")
    return kept, aside


def write_reports(folder: Path, summary: Mapping[str, Any], aside: Sequence[LabelledText], seed: int) -> None:
    write_json(folder / SUMMARY, summary)
    if aside:
        make_pairs(aside, seed).write(folder / "holdout")


def _check_kinds(preset: Preset, texts: Sequence[LabelledText]) -> None:
    """A pattern may name a kind that these texts lack, as the default's do, but it may not all but name one."""
    own, usual = ({p for kind in x.kinds.values() for p in kind.patterns} for x in (preset, Preset.named("default")))
    names = {name for text in texts for name in (text.kind, text.model, text.language)}
    untaken = {text.kind for text in texts if preset.kind_of(text) == "machine"}
    for pattern in sorted(own - usual):
        if not fnmatch.filter(names, pattern) and (near := get_close_matches(pattern, untaken, 1, 0.75)):
            raise PanDetectorError(f"the preset's pattern {pattern!r} fits no text; is it meant to be {near[0]!r}?")


def read(wholes: Rows, count: int, preset: Preset, reader: Reader, executor: Executor) -> Rows:
    """What the last stage takes of each text. The first `count` go through the whole LMs, and hold their traces."""
    depth = max(SIGNALS[name].type.needs for name in (*preset.signals, *preset.baselines))
    last, first = preset.last_stage, preset.last_stage.model_copy(update={"full_windows": 0})
    parts = [(last if i < count else first).excerpt(whole) for i, whole in enumerate(wholes.excerpts)]
    if depth:
        extract([window for part in parts[:count] for window in part.windows], depth, reader, executor)
        extract([window for part in parts[count:] for window in part.windows], Depth.STATES, reader, executor, False)
    return wholes.with_excerpts(parts)


def _record(rows: Rows, folds_by: str, job: Job) -> dict[str, Any]:
    counts = Counter((text.source, text.label) for text in rows.texts)
    return {
        "seed": job.seed,
        "max_texts": job.max_texts,
        "holdout": job.holdout,
        "precision": job.hardware.precision,
        "folds_by": folds_by,
        "kinds": dict(sorted(Counter(rows.kind.tolist()).items())),
        "sources": {s: {"human": counts[s, HUMAN], "machine": counts[s, MACHINE]} for s, _ in sorted(counts)},
    }


def run(labelled: Sequence[LabelledText], job: Job, out: Path) -> dict[str, Any]:
    """Write the model folder, and return its summary."""
    _check_kinds(job.preset, labelled)
    preset = job.preset.pinned(job.without, fine_tunes=bool(job.roberta))
    pretrained = pin(Checkpoint(name=job.roberta)) if job.roberta else None
    reader, words = Reader(preset.lms, job.hardware, job.cache), Tokenizer(preset.encoder or preset.lms[0]).vocabulary()
    kept, aside = split(labelled, job)
    with replacing_model(out) as folder:
        log.info("Drawing the sample from %d texts", len(kept))
        wholes, corpus, count, folds_by = draw(kept, preset, vocabulary(words), job.seed, job.max_texts)
        rows = read(wholes, count, preset, reader, job.executor)
        context = Context(Folder(folder), reader, preset.spans, preset.encoder)
        setup = Setup(context, job.seed, job.quotes, pretrained, corpus)
        fit_signals([*preset.signals, *preset.baselines], rows[taught(rows, preset)], setup)
        for fitted in setup.fitted.values():
            fitted.signal.save(folder)
        heads = fit_heads(wholes[np.arange(count)], setup.fitted, preset, reader, job.executor)
        log.info("Measuring the model, with folds by %s", folds_by)
        summary, settings = summarise(heads, setup.fitted, folds_by), dict[str, PassageSettings]()
        signals = {name: setup.fitted[name].signal for name in preset.signals}
        if scorers := {name: setup.fitted[name] for name, own in signals.items() if isinstance(own, SentenceSignal)}:
            settings, summary["passages"] = passages.fit(rows[np.arange(count)], scorers, job.seed)
        inputs = {name: [own.x] for name, own in heads.items() if own.recipe.by_kind}
        if isinstance(probe := signals.get("probe"), Probe):
            inputs["probe"] = [anchors.mean_states(rows[np.arange(min(count, anchors.MOST))], probe)]
        anchors.save(folder, inputs)
        write_bytes(folder / WORDS, [json.dumps(words, sort_keys=True, separators=(",", ":")).encode()])
        manifest = Manifest(
            version=__version__,
            pipeline=preset.pipeline(),
            heads={name: own.head for name, own in heads.items()},
            languages=known_languages(summary["by_language"]),
            training=_record(wholes, folds_by, job),
            passages=settings.pop(OTHER, None),
            passages_by_language=settings,
        )
        model_folder.seal(folder, manifest, fingerprints(whole.original for whole in wholes.excerpts))
        write_bytes(folder / "importance.png", [importance(summary["importance"])])
        write_reports(folder, summary, aside, job.seed)
    return summary
