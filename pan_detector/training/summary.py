"""What a training run measured, all of it out of fold: the content of summary.json."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..model.features import signal_of
from ..pan.measures import pan_mean, roc_auc
from ..text.labelled import HUMAN, MACHINE
from ..text.language import language
from .fusion import FittedHead, out_of_fold
from .rows import Rows
from .settling import deciding_stages, long_texts, pair_mean

_ROWS_FOR_IMPORTANCE = 200
_FEWEST_IN_A_LANGUAGE = 30  # of each class
_KNOWN = {"auroc": 0.85, "balanced_accuracy": 0.75}

Figures = dict[str, float | None]


def figures(p: np.ndarray, rows: Rows) -> Figures:
    humans, machines = (p[rows.y == label] for label in (HUMAN, MACHINE))
    fpr, tpr = (float((own > 0.5).mean()) if len(own) else None for own in (humans, machines))
    return {
        "rows": len(rows),
        "auroc": roc_auc(rows.y, p),
        "balanced_accuracy": None if fpr is None or tpr is None else (1 - fpr + tpr) / 2,
        "fpr": fpr,
        "tpr": tpr,
        "pair_mean": None if fpr is None or tpr is None else pair_mean(p, rows),
        "single_mean": None if fpr is None or tpr is None else pan_mean(rows.y, p, False),
    }


def _among(fitted: FittedHead, chosen: np.ndarray) -> Figures:
    return figures(fitted.p[chosen], fitted.material.texts[chosen])


def _by_machines(fitted: FittedHead, key: str) -> dict[str, Figures]:
    """Each generator's or kind's texts, against the human texts of their groups."""
    texts = fitted.material.texts
    names = texts.kind if key == "kind" else np.array([crop.text.model for crop in texts.crops])
    own = {name: (names == name) & (texts.y == MACHINE) for name in sorted(set(names[texts.y == MACHINE].tolist()))}
    return {n: _among(fitted, m | ((texts.y == HUMAN) & np.isin(texts.group, texts.group[m]))) for n, m in own.items()}


def by_language(p: np.ndarray, texts: Rows) -> dict[str, Figures]:
    codes = np.array([language(excerpt.text) or "" for excerpt in texts.excerpts])
    return {code: figures(p[codes == code], texts[codes == code]) for code in sorted(set(codes.tolist()) - {""})}


def known_languages(found: Mapping[str, Any]) -> list[str]:
    """Those in which left-out single texts are told apart well. Only the commonest may have few texts."""
    fewest = min(2 * _FEWEST_IN_A_LANGUAGE, max((own["rows"] for own in found.values()), default=0))
    return [c for c, own in found.items() if own["rows"] >= fewest and all((own[k] or 0) >= _KNOWN[k] for k in _KNOWN)]


def _importance(fused: FittedHead) -> dict[str, float]:
    x, words = fused.material.x, fused.material.rows.words
    chosen = np.random.default_rng(0).permutation(len(x))[:_ROWS_FOR_IMPORTANCE]
    totals = np.abs([fused.head.fusion.pushes(x[i], words[i]) for i in chosen]).sum(0)
    return {fused.recipe.features[i]: float(totals[i] / (totals.sum() or 1)) for i in np.argsort(-totals)}


def _ablation(fused: FittedHead) -> dict[str, Figures]:
    """The fusion without each signal, when all is read."""
    found, features = {"nothing": figures(fused.by_stage[:, -1], fused.material.texts)}, fused.recipe.features
    for signal in fused.head.signals if len(fused.head.signals) > 1 else ():
        kept = [i for i, name in enumerate(features) if signal_of(name) != signal]
        material = replace(fused.material, x=fused.material.x[:, kept])
        p = out_of_fold(material, replace(fused.recipe, features=[features[i] for i in kept]))
        found[signal] = figures(p[:, -1], material.texts)
    return found


def _stopping(fused: FittedHead) -> dict[str, Any] | None:
    if not (levels := [stage.settled_at for stage in fused.head.stages[:-1]]):
        return None
    material, long = fused.material, long_texts(fused.material.table)
    table = material.table[long]
    deciding = table[np.arange(len(table)), deciding_stages(fused.by_stage[long], fused.head.stages)]
    read, most = (sum(len(e.deep or e.windows) for e in material.rows.excerpts[r]) for r in (deciding, table[:, -1]))
    early, thorough = (figures(p[long], material.texts[long]) for p in (fused.p, fused.by_stage[:, -1]))
    return {
        "settled_at": levels[0],
        "settled_at_by_stage": levels,
        "share_of_tokens_read": read / most,
        "early": early,
        "thorough": thorough,
    }


def summarise(heads: Mapping[str, FittedHead], folds_by: str, notes: list[Mapping[str, Any]]) -> dict[str, Any]:
    """`notes` are the fitters' own."""
    fused = heads["fused"]
    texts, x = fused.material.texts, fused.material.x[fused.material.table[:, -1]]
    parts = {name: x[:, i] * fused.recipe.bent.get(name, 1) for i, name in enumerate(fused.recipe.features)}
    summary: dict[str, Any] = {
        "folds_by": folds_by,
        "methods": {name: figures(own.p, own.material.texts) for name, own in heads.items()},
        "auroc_of_parts": {name: roc_auc(texts.y, scores) for name, scores in parts.items()},
        "by_source": {name: _among(fused, texts.source == name) for name in sorted(set(texts.source.tolist()))},
        "by_group": {name: _among(fused, texts.group == name) for name in sorted(set(texts.group.tolist()))},
        "by_generator": _by_machines(fused, "model"),
        "by_kind": {name: _by_machines(own, "kind") for name, own in heads.items()},
        "by_language": by_language(fused.p, texts),
        "ablation": _ablation(fused),
        "stopping": _stopping(fused),
        "xgboost": {},
        "penalties": {},
        "auroc_by_alpha": None,
        "importance": _importance(fused),
    }
    for key, value in (entry for note in notes for entry in note.items()):
        summary[key] = {**(summary.get(key) or {}), **value}
    return summary
