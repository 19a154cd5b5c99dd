"""`train --from`: correcting a trained model towards a user's texts, while it keeps what it has learnt.

The probe and then each fusion gain a linear term. It is penalised for changing the scores of the model's *anchors*,
which are numbers from the texts that it was trained on, and from those of each earlier adaptation.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import PanDetectorError
from ..model import folder as model_folder
from ..model.calibration import Threshold
from ..model.finding import VERDICT_FPR, Finding
from ..model.head import Head, Local
from ..model.histograms import Histograms
from ..model.manifest import ANCHORS
from ..model.model import Model
from ..networks.trace import Depth
from ..signals.probe import Probe
from ..text.labelled import HUMAN, LabelledText
from ..text.overlap import fingerprints
from . import anchors
from .extraction import extract
from .figures import by_language, figures, known_languages
from .folds import by_topic
from .heads import out_of_fold
from .job import Job, replacing_model, split, write_reports
from .logistic import fit_bounded
from .rows import Rows
from .sample import in_turns
from .thresholds import RATES, humans_needed, thresholds

log = logging.getLogger(__name__)
_ANCHOR_WEIGHT = 0.1
_PROBE_PENALTY, _FUSION_PENALTY = 0.1, 0.01
_LEAST_GAIN = 0.001  # in the default method's PAN mean on single texts, or the corrections are not taken

ByFold = dict[int | None, Model]  # each without that fold's texts; None has seen them all
Correction = Callable[[np.ndarray], tuple[np.ndarray, float]]


def _correction(
    x: np.ndarray, z: np.ndarray, slope: np.ndarray, rows: Rows, kept: list[np.ndarray], penalty: float
) -> Correction:
    """For a mask of the rows: the weights and the bias that, times `slope`, are best added to their log-odds `z`."""
    mean, scale = kept[0].mean(0), np.maximum(kept[0].std(0), 1e-3)
    x, *kept = (np.column_stack([(own - mean) / scale, np.ones(len(own))]) for own in (x, *kept))
    variances, axes = np.linalg.eigh(sum(own.T @ own / len(own) for own in kept))
    axes /= np.sqrt(_ANCHOR_WEIGHT * variances.clip(0) + penalty)  # along these, the penalty is 1
    x = x @ axes * slope[:, None]

    def fit(used: np.ndarray) -> tuple[np.ndarray, float]:
        own = rows[used]
        found = axes @ fit_bounded(x[used], own.y, own.weights(), np.ones(len(axes)), offset=z[used])[:, 0]
        return found[:-1] / scale, float(found[-1] - mean @ (found[:-1] / scale))

    return fit


def _masks(rows: Rows) -> dict[int | None, np.ndarray]:
    return {None: np.ones(len(rows), bool), **dict(rows.splits())}


def _judged(models: ByFold, texts: Rows, method: str, job: Job, thorough: bool = False) -> list[Finding]:
    """As they will be served, each by the model that has not seen its fold."""
    work = {fold: partial(model.judge, method=method, thorough=thorough) for fold, model in models.items()}
    return out_of_fold(texts, f"Scoring texts with {method}", work.__getitem__, job.executor)


def _p(found: Sequence[Finding]) -> np.ndarray:
    return np.array([own.p_machine for own in found])


def _with_head(model: Model, method: str, **changes: Any) -> Model:
    heads = model.manifest.heads | {method: model.manifest.heads[method].model_copy(update=changes)}
    return replace(model, manifest=model.manifest.model_copy(update={"heads": heads}))


def _with_new_probe(model: Model, probe: Probe, rows: Rows, kept: anchors.Anchors) -> ByFold:
    x, z = anchors.mean_states(rows, probe), np.array([probe.of(own)["log_odds"] for own in rows.excerpts])
    fit, models = _correction(x, z, np.ones(len(z)), rows, kept["probe"], _PROBE_PENALTY), {}
    ends = np.cumsum([len(own["input"]) for own in probe.networks.values()])
    for fold, used in _masks(rows).items():
        weights, bias = fit(used)
        networks = {
            lm: own | {"linear": own["linear"] + part, "bias": own["bias"] + bias / len(ends)}
            for (lm, own), part in zip(
                probe.networks.items(), np.split(weights.astype("f")[:, None], ends[:-1]), strict=True
            )
        }
        models[fold] = replace(model, signals={**model.signals, "probe": Probe(probe.kinds, networks)})
    kept["probe"].append(x)
    return models


def _with_new_fusion(models: ByFold, method: str, texts: Rows, kept: anchors.Anchors, job: Job) -> ByFold:
    head = models[None].manifest.heads[method]
    found, fusion, corrected = _judged(models, texts, method, job), head.fusion, {}
    x, words = np.array([fusion.row(own.features) for own in found]), np.array([own.words_read for own in found])
    lines = (head.in_language(own.whole.language).calibration.line(own.words_read) for own in found)
    slope, intercept = np.array(list(lines)).T
    z = slope * fusion(x, words) + intercept
    fit = _correction(x, z, slope, texts, kept[method], _FUSION_PENALTY)
    for fold, used in _masks(texts).items():
        weights, bias = fit(used)
        added = [*weights, *[0] * len(fusion.hinges), bias + weights @ fusion.centres[: len(weights)]]
        new = fusion.model_copy(update={"weights": (fusion.weights + np.array(added)[:, None]).tolist()})
        corrected[fold] = _with_head(models[fold], method, fusion=new)
    kept[method].append(x)
    return corrected


def _corrected(old: ByFold, methods: Sequence[str], texts: Rows, kept: anchors.Anchors, job: Job) -> ByFold:
    model, new = old[None], old
    if isinstance(probe := model.signals.get("probe"), Probe):
        rows = texts.with_excerpts(list(map(model.manifest.pipeline.last_stage.excerpt, texts.excerpts))).by_window()
        extract([own.windows[0] for own in rows.excerpts], Depth.STATES, model.reader, job.executor)
        new = _with_new_probe(model, probe, rows, kept)
    for method in methods:
        new = _with_new_fusion(new, method, texts, kept, job)
    return new


def _thresholds(head: Head, p: np.ndarray, thorough: np.ndarray, humans: Rows) -> dict[str | None, list[Threshold]]:
    """By language, where the head tells languages apart."""
    found = {}
    for code in np.unique(humans.language).tolist() if head.by_language else [None]:
        own, old = (humans.language == code) | (code is None), head.in_language(code)
        found[code] = thresholds(p[own], humans[own], False, old) + thresholds(thorough[own], humans[own], True, old)
    return found


def is_enough(labels: Sequence[int]) -> bool:
    return min(labels.count(label) for label in (HUMAN, *set(labels))) >= 5


def _rows(labelled: Sequence[LabelledText], model: Model, job: Job) -> Rows:
    drawn = in_turns(labelled, job.preset.kind_of, {}, job.seed)[: job.max_texts]
    texts = Rows.of(drawn, lambda text: model.excerpt(text.text))
    if not is_enough(texts.y.tolist()):
        raise PanDetectorError("too few texts: --from needs at least 5 human texts, and no machine texts or at least 5")
    for rate in RATES:
        needed, humans = humans_needed(rate), int((texts.y == HUMAN).sum())
        say = log.info if humans >= needed else log.warning
        say("To be 95%% sure of %g%% false positives takes %d human texts; there are %d", 100 * rate, needed, humans)
    return replace(texts, fold=by_topic(list(texts.texts), job.seed))


def run(source: Path, labelled: Sequence[LabelledText], job: Job, out: Path) -> dict[str, Any]:
    """Write the adapted model, and return its summary. `source` stays as it is, unless it is `out`."""
    manifest, files = model_folder.open_folder(source)
    if ANCHORS not in files:
        raise PanDetectorError(f"{source}: --from needs a retrained model; this one keeps no numbers to adapt with")
    methods = [method for method in ("fused", "fast") if method in manifest.heads]
    model, (used, aside) = model_folder.load(source, methods, job.hardware, job.cache), split(labelled, job)
    texts = _rows(used, model, job)
    humans, models = texts[texts.y == HUMAN], dict.fromkeys(_masks(texts), model)
    before = {method: _judged(models, texts, method, job) for method in methods}
    report: dict[str, Any] = {"folds_by": "topic", "flagged": {}}
    with replacing_model(out) as folder:
        files.copy_to(folder)
        p = {method: _p(found) for method, found in before.items()}
        if texts.y.any():
            corrected = _corrected(models, methods, texts, kept := anchors.load(files), job)
            tried = {"before": p, "after": {m: _p(_judged(corrected, texts, m, job)) for m in methods}}
            report["methods"] = {f"{m}, {when}": figures(tried[when][m], texts) for m in methods for when in tried}
            old, gained = (report["methods"][f"fused, {when}"]["single_mean"] for when in tried)
            report["kept"] = gained > old + _LEAST_GAIN
            if report["kept"]:
                models, p = corrected, tried["after"]
                anchors.save(folder, kept)
                if "probe" in kept:
                    models[None].signals["probe"].save(folder)
            report["by_language"] = by_language(p["fused"], texts)
        new = models[None]
        for method in methods:
            head, thorough = manifest.heads[method], _p(_judged(models, humans, method, job, thorough=True))
            levels = _thresholds(head, p[method][texts.y == HUMAN], thorough, humans)
            local = {
                code: Local(calibration=head.in_language(code).calibration, thresholds=own)
                for code, own in levels.items()
                if code
            }
            new = _with_head(
                new, method, thresholds=levels.get(None, head.thresholds), by_language=head.by_language | local
            )
            if report.get("kept"):  # the scores have changed
                new = _with_head(new, method, histograms=Histograms.of(p[method], texts.words, texts.y, texts.genre))
            accused = np.array([found.verdict == "machine" for found in before[method]])[texts.y == HUMAN]
            after = np.mean(
                [t.fpr_reached for own in levels.values() for t in own if (t.fpr, t.thorough) == (VERDICT_FPR, False)]
            )
            report["flagged"][method] = {"before": accused.mean(), "after": after}
        counts = {"human": len(humans), "machine": len(texts) - len(humans)}
        changes = {
            "languages": sorted({*manifest.languages, *known_languages(report.get("by_language", {}))}),
            "training": {**manifest.training, "adapted_to": [*manifest.training.get("adapted_to", ()), counts]},
            "stale_thresholds": False,
            "passages": manifest.passages and manifest.passages.model_copy(update={"fpr": {}}),  # not measured again
            "passages_by_language": {
                k: own.model_copy(update={"fpr": {}}) for k, own in manifest.passages_by_language.items()
            },
        }
        known = np.union1d(model.fingerprints, fingerprints(whole.text for whole in texts.excerpts))
        model_folder.seal(folder, new.manifest.model_copy(update=changes), known)
        write_reports(folder, report, aside, job.seed)
    return report
