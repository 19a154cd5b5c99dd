"""One training run, from labelled texts to a model folder."""

import logging
import shutil
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .. import __version__
from ..errors import PanDetectorError
from ..files.writing import prepare_outputs, replacing_folder, write_bytes, write_json
from ..model import folder as model_folder
from ..model.manifest import NAME, Manifest, read_manifest
from ..model.model import word_list
from ..networks.hardware import Hardware
from ..networks.hub import pin
from ..networks.reader import Reader
from ..networks.spec import Checkpoint
from ..pan.pairs import make_pairs
from ..report.plots import importance
from ..running.executor import Executor
from ..signals import SIGNALS
from ..signals.linear import LinearSignal
from ..signals.signal import Context
from ..text.labelled import HUMAN, MACHINE, LabelledText
from ..text.overlap import fingerprints
from ..text.prose import prose
from . import features, passages, stored, summary
from .fitters import Setup
from .folds import hold_out
from .preset import Preset
from .recipes import fit_heads, last_stage
from .rows import Rows
from .sample import draw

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


def split(texts: Sequence[LabelledText], job: Job) -> tuple[list[LabelledText], list[LabelledText]]:
    kept, aside = hold_out(texts, job.holdout, job.seed)
    if job.holdout and {text.label for text in aside} != {HUMAN, MACHINE}:
        raise PanDetectorError(f"--holdout {job.holdout} sets too few topics aside to make a pair; raise it")
    return kept, aside


def _record(texts: Rows, folds_by: str, job: Job) -> dict[str, Any]:
    counts = Counter(zip(texts.source.tolist(), texts.y.tolist(), strict=True))
    return {
        "seed": job.seed,
        "max_texts": job.max_texts,
        "holdout": job.holdout,
        "human_odds": job.preset.human_odds,
        "precision": job.hardware.precision,
        "folds_by": folds_by,
        "thresholds_set_on": f"human training texts, left out by {folds_by}",
        "kinds": dict(sorted(Counter(texts.kind.tolist()).items())),
        "sources": {s: {"human": counts[s, HUMAN], "machine": counts[s, MACHINE]} for s, _ in sorted(counts)},
    }


def _fit_signals(texts: Rows, preset: Preset, setup: Setup, executor: Executor) -> Mapping[str, features.FittedSignal]:
    names = [*preset.signals, *preset.baselines]
    depth = max(SIGNALS[name].type.needs for name in names)
    read = features.read(texts, last_stage(preset), depth, setup.context.reader, executor)
    lessons = features.lessons(read, preset)
    return {name: features.fit_signal(name, lessons, np.unique(texts.fold), setup) for name in names}


def run(labelled: Sequence[LabelledText], job: Job, out: Path) -> dict[str, Any]:
    """Write the model folder, and return its summary."""
    preset = job.preset.pinned(job.without, fine_tunes=bool(job.roberta))
    pretrained = pin(Checkpoint(name=job.roberta)) if job.roberta else None
    reader = Reader(preset.lms, preset.encoder, job.hardware, job.cache)
    kept, aside = split(labelled, job)
    with replacing_model(out) as folder:
        log.info("Drawing the sample from %d texts", len(kept))
        crops = list(draw(kept, job.max_texts, preset, lambda text: prose(text, word_list(reader)).text, job.seed))
        texts, folds_by = features.whole_texts(crops, preset, reader, job.seed)
        setup = Setup(Context(reader, preset.spans), job.seed, folder / ".scratch", job.quotes, pretrained)
        fitted = _fit_signals(texts, preset, setup, job.executor)
        heads = fit_heads(texts, fitted, preset, reader, job.executor, job.seed)
        log.info("Measuring the model, with folds by %s", folds_by)
        report = summary.summarise(heads, folds_by, [own.summary for own in fitted.values()])
        settings = None
        if judges := {name: fitted[name] for name in preset.signals if isinstance(fitted[name].signal, LinearSignal)}:
            settings, report["passages"] = passages.fit(texts, judges, preset, job.seed)
        manifest = Manifest(
            version=__version__,
            pipeline=preset.pipeline(),
            heads={name: own.head for name, own in heads.items()},
            languages=summary.known_languages(report["by_language"]),
            training=_record(texts, folds_by, job),
            passages=settings,
        )
        for own in fitted.values():
            own.signal.save(folder)
        shutil.rmtree(setup.scratch, ignore_errors=True)
        stored.save(folder, heads, fitted, job.seed)
        model_folder.seal(folder, manifest.model_dump(mode="json"), fingerprints(crop.words for crop in texts.crops))
        write_json(folder / SUMMARY, report)
        write_bytes(folder / "importance.png", [importance(report["importance"])])
        if aside:
            make_pairs(aside, job.seed).write(folder / "holdout")
    return report
