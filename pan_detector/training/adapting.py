"""`train --from`: fitting a trained model towards a user's texts, while it keeps what it has learnt."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import PanDetectorError
from ..files.writing import write_json
from ..model import folder as model_folder
from ..model.head import FusionHead, Head
from ..model.manifest import Manifest, read_manifest
from ..model.model import FEWEST_WORDS, Model
from ..model.stage import Stage
from ..pan.pairs import make_pairs
from ..system.progress import chunked, progress
from ..text.labelled import HUMAN, LabelledText
from ..text.overlap import fingerprints
from . import features, stored
from .calibration import RATES, humans_needed, thresholds
from .extending import copy_model
from .features import FittedSignal
from .fitters import fitter_of
from .folds import by_topic
from .fusion import Material, Recipe, fit_fusion
from .job import SUMMARY, Job, replacing_model, split
from .rows import Rows
from .sample import Crop, draw_whole
from .settling import settled
from .summary import by_language, figures, known_languages

log = logging.getLogger(__name__)
_OWN_SHARE = 0.3  # of the weight in the fusion, for the user's texts
_MOST_DEEP = 2  # windows of a text that go through the whole LMs


def _rows(texts: Sequence[LabelledText], model: Model, seed: int) -> Rows:
    wholes = [(text, whole) for text in texts if (whole := model.excerpt(text.text)).words >= FEWEST_WORDS]
    if len(wholes) < len(texts):
        log.info("Left out %d texts of fewer than %d words", len(texts) - len(wholes), FEWEST_WORDS)
    kept = [text for text, _ in wholes]
    y = np.array([text.label for text in kept], int)
    if np.bincount(y, minlength=2)[[HUMAN, *set(y)]].min() < 5:
        raise PanDetectorError("too few texts: --from needs at least 5 human texts, and no machine texts or at least 5")
    return Rows(
        excerpts=np.fromiter((whole for _, whole in wholes), object),
        crops=np.fromiter((Crop(text, whole.text, True) for text, whole in wholes), object),
        words=np.array([whole.words for _, whole in wholes]),
        y=y,
        kind=np.where(y == HUMAN, "human", "own"),  # a new kind disturbs the weights of the old ones least
        source=np.array([text.source for text in kept]),
        group=np.full(len(y), "own"),
        fold=by_topic(kept, seed),
        emphasis=np.ones(len(y)),
    )


def _say_how_many(humans: int) -> None:
    for rate in RATES:
        needed = humans_needed(rate)
        say = log.info if humans >= needed else log.warning
        say("To be 95%% sure of %g%% false positives takes %d human texts; there are %d", 100 * rate, needed, humans)


def _with_thresholds(head: Head, early: np.ndarray, thorough: np.ndarray, texts: Rows) -> Head:
    """From the texts' scores when reading stops early, and when it does not."""
    new = thresholds(early, texts, False, head.thresholds) + thresholds(thorough, texts, True, head.thresholds)
    return head.model_copy(update={"thresholds": new})


def _thresholds_only(model: Model, methods: Iterable[str], texts: Rows) -> tuple[dict[str, Any], dict[str, Any]]:
    """From human texts alone, as scoring judges them."""
    heads, report = {}, {}
    for method in methods:
        head, p = model.manifest.heads[method], []
        with progress(f"Scoring texts with {method}", len(texts)) as advance:
            for chunk in chunked(texts.excerpts, model.reader.hardware.chunk):
                p += [judged.p_machine for judged in model.judge(chunk, method)]
                advance(len(chunk))
        scores = np.array(p)
        heads[method] = _with_thresholds(head, scores, scores, texts)
        old = np.array([max(head.threshold(RATES[0], words, False).p_machine, 0.5) for words in texts.words])
        report[method] = {"before": float((scores > old).mean()), "after": heads[method].thresholds[0].fpr_reached}
    return heads, {"flagged": dict(sorted(report.items()))}


def _refit(head: FusionHead, own: Material, used: np.ndarray, old: Material, recipe: Recipe) -> FusionHead:
    """On the stored rows and some of the user's."""
    rows, x = own.rows[used], own.x[used]
    both = Rows(*(np.concatenate([getattr(old.rows, f.name), getattr(rows, f.name)]) for f in fields(Rows)))
    shares = (old.rows.weights() / len(old.rows) * (1 - _OWN_SHARE), rows.weights() / len(rows) * _OWN_SHARE)
    fusion, calibration = fit_fusion(np.vstack([old.x, x]), both, np.concatenate(shares), recipe)
    return head.model_copy(update={"fusion": fusion, "calibration": calibration})


def _material(head: FusionHead, texts: Rows, fitted: Mapping[str, FittedSignal], model: Model, job: Job) -> Material:
    stages = [stage.model_copy(update={"deep": min(stage.deep, _MOST_DEEP)}) for stage in head.stages]
    rows, table = texts.at(stages, model.reader)
    signals = {name: fitted[name] for name in head.signals}
    found = features.out_of_fold(rows, signals, model.reader, job.executor, "Measuring texts")
    return Material(rows, np.array([[row[name] for name in head.inputs()] for row in found]), table)


def _scores(head: FusionHead, own: Material, refit: tuple[Material, Recipe] | None) -> np.ndarray:
    """[texts, stages], out of fold."""
    p = np.zeros(len(own.rows))
    for used, judged in own.rows.splits():
        new = _refit(head, own, used, *refit) if refit and len(set(own.rows.y[used])) == 2 else head
        words = own.rows.words[judged]
        p[judged] = new.calibration.p_machine(new.fusion(own.x[judged], words), words)
    return np.asarray(p[own.table])


def _adapted_signals(model: Model, anchors: Mapping[str, np.ndarray], lessons: Rows) -> dict[str, FittedSignal]:
    folds, found = np.unique(lessons.fold), {}
    for name in anchors.keys() & model.signals.keys():
        if fitter := fitter_of(name):
            fit = fitter.adapt(model.signals[name], anchors[name], lessons)
            found[name] = FittedSignal(fit(folds), {fold: fit(folds[folds != fold]) for fold in folds.tolist()}, {})
    return found


def _adapt(
    model: Model, kept: stored.Stored, texts: Rows, job: Job, folder: Path
) -> tuple[dict[str, Any], dict[str, Any]]:
    """New signals are taken, or not, by the fused method's figure; each head's new fusion by its own."""
    manifest = model.manifest
    assert isinstance(manifest, Manifest)
    last = Stage(windows=manifest.pipeline.most_windows, deep=_MOST_DEEP)
    lessons = features.read(texts, last, max(s.needs for s in model.signals.values()), model.reader, job.executor)
    old = {name: FittedSignal(s, dict.fromkeys(texts.fold.tolist(), s), {}) for name, s in model.signals.items()}
    choices = {"old": old, "adapted": old | _adapted_signals(model, kept.anchors, lessons)}
    heads: dict[str, Any] = {}
    report: dict[str, Any] = {"methods": {}, "kept": {}}
    for method in sorted(kept.heads, key=lambda method: method != "fused"):
        head, tried = manifest.heads[method], {}
        for signals, fitted in choices.items():
            own = _material(head, texts, fitted, model, job)
            for fusion, refit in (("old", None), ("refitted", kept.heads[method])):
                p = _scores(head, own, refit)
                tried[signals, fusion] = figures(settled(p, head.stages), texts), own, p
        allowed = [key for key in tried if key[0] == report["kept"].get("fused", {}).get("signals", key[0])]
        signals, fusion = best = max(allowed, key=lambda key: round(tried[key][0]["single_mean"] or 0, 3))
        after, own, p = tried[best]
        if fusion == "refitted":
            head = _refit(head, own, np.ones(len(own.rows), bool), *kept.heads[method])
        early = settled(p, head.stages)
        if best != ("old", "old"):
            heads[method] = _with_thresholds(head, early, p[:, -1], texts)
        report["methods"] |= {f"{method}, before": tried["old", "old"][0], f"{method}, after": after}
        report["kept"][method] = {"signals": signals, "fusion": fusion}
        if method == "fused":
            report["by_language"] = by_language(early, texts)
    for name in kept.anchors.keys() & model.signals.keys():
        choices[report["kept"]["fused"]["signals"]][name].signal.save(folder)
    return heads, report


def run(source: Path, labelled: Sequence[LabelledText], job: Job, out: Path) -> dict[str, Any]:
    """Write the adapted model, and return its summary. `source` stays as it is, unless it is `out`."""
    content = read_manifest(source)
    if stored.FILE not in content.get("files", ()):
        raise PanDetectorError(f"{source}: --from needs a retrained model; this one has format {content['format']}")
    kept = stored.load(source)
    model = model_folder.load(source, list(kept.heads), job.hardware, job.cache)
    used, aside = split(labelled, job)
    texts = _rows(draw_whole(used, job.max_texts, job.seed), model, job.seed)
    with replacing_model(out) as folder:
        copy_model(source, folder)
        heads, report = (
            _adapt(model, kept, texts, job, folder) if texts.y.any() else _thresholds_only(model, kept.heads, texts)
        )
        manifest = model.manifest
        counts = {"human": int((texts.y == HUMAN).sum()), "machine": int(texts.y.sum())}
        if heads:
            _say_how_many(counts["human"])
        changes = {
            "heads": {**manifest.heads, **heads},
            "languages": sorted({*manifest.languages, *known_languages(report.get("by_language", {}))}),
            "training": {**manifest.training, "adapted_to": [*manifest.training.get("adapted_to", ()), counts]},
            "stale_thresholds": manifest.stale_thresholds and "fused" not in heads,
        }
        known = np.union1d(model.fingerprints, fingerprints(crop.words for crop in texts.crops))
        model_folder.seal(folder, manifest.model_copy(update=changes).model_dump(mode="json"), known)
        write_json(folder / SUMMARY, report := {"folds_by": "topic", **report})
        if aside:
            make_pairs(aside, job.seed).write(folder / "holdout")
    return report
