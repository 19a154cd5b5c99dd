"""What a training run measured on left-out folds: the content of summary.json."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..model.calibration import probability
from ..model.features import signal_of
from ..model.finding import VERDICT_FPR
from ..pan.measures import roc_auc
from ..text.labelled import HUMAN, MACHINE
from .figures import Figures, figures
from .fitters import Fitted
from .fusion import left_out_log_odds
from .heads import FittedHead, directions
from .stopping import deciding_stages
from .thresholds import flagged

_ROWS_FOR_IMPORTANCE = 200


def _by(fitted: FittedHead, names: np.ndarray, of_machines: bool = False) -> dict[str, Figures]:
    """With the shares that get the verdict machine. Names `of_machines` are set against their genres' human texts."""
    texts, p, found = fitted.texts, fitted.p, {}
    above, humans = flagged(p, texts, VERDICT_FPR), texts.y == HUMAN
    for own in map(texts.language.__eq__, fitted.head.by_language):
        above[own] &= flagged(p[own], texts[own], VERDICT_FPR)
    for name in sorted(set(names[texts.y == MACHINE if of_machines else ...].tolist())):
        own = names == name
        own |= humans & np.isin(texts.genre, texts.genre[own]) & of_machines
        verdicts = {"verdict_fpr": above[own & humans], "verdict_tpr": above[own & ~humans]}
        found[name] = figures(p[own], texts[own]) | {
            k: float(x.mean()) if len(x) else None for k, x in verdicts.items()
        }
    return found


def _importance(fused: FittedHead) -> dict[str, float]:
    chosen = np.random.default_rng(0).permutation(len(fused.x))[:_ROWS_FOR_IMPORTANCE]
    totals = np.abs([fused.head.fusion.attributions(fused.x[i], fused.rows.words[i]) for i in chosen]).sum(0)
    return {fused.recipe.features[i]: float(totals[i] / (totals.sum() or 1)) for i in np.argsort(-totals)}


def _ablation(fused: FittedHead) -> dict[str, Figures]:
    """The fusion without each signal, when all is read."""
    found, features = {"nothing": figures(fused.by_stage[:, -1], fused.texts)}, fused.recipe.features
    for signal in fused.head.signals if len(fused.head.signals) > 1 else ():
        kept = [i for i, name in enumerate(features) if signal_of(name) != signal]
        z = left_out_log_odds(fused.x[:, kept], fused.rows, replace(fused.recipe, features=[features[i] for i in kept]))
        found[signal] = figures(probability(z[fused.table[:, -1]]), fused.texts)
    return found


def _stopping(fused: FittedHead) -> dict[str, Any] | None:
    if len(stages := fused.head.stages) == 1:
        return None
    table = fused.table[long := fused.table[:, 0] != fused.table[:, -1]]
    deciding = table[np.arange(len(table)), deciding_stages(fused.by_stage[long], fused.texts[long], stages)]
    read, most = (sum(len(own.full_windows) for own in fused.rows.excerpts[rows]) for rows in (deciding, table[:, -1]))
    return {
        "exit_bounds": [stage.exit_bounds for stage in stages[:-1]],
        "share_of_tokens_read": read / most,
        "early": figures(fused.p[long], fused.texts[long]),
        "thorough": figures(fused.by_stage[long, -1], fused.texts[long]),
    }


def summarise(heads: Mapping[str, FittedHead], signals: Mapping[str, Fitted], folds_by: str) -> dict[str, Any]:
    fused = heads["fused"]
    texts, x, signs = fused.texts, fused.x[fused.table[:, -1]], directions(fused.recipe.features, signals)
    by_language = _by(fused, texts.language)
    return {
        "folds_by": folds_by,
        "methods": {name: _by(own, np.full(len(own.table), name))[name] for name, own in heads.items()},
        "auroc_of_parts": {name: roc_auc(texts.y, x[:, i] * (signs[name] or 1)) for i, name in enumerate(signs)},
        "by_source": _by(fused, texts.source),
        "by_group": _by(fused, texts.genre),
        "by_generator": _by(fused, np.array([text.model for text in texts.texts]), of_machines=True),
        "by_kind": {name: _by(own, own.texts.kind, of_machines=True) for name, own in heads.items()},
        "by_language": {code: by_language[code] for code in texts.languages()},
        "ablation": _ablation(fused),
        "stopping": _stopping(fused),
        "importance": _importance(fused),
        **{key: value for own in signals.values() for key, value in own.summary.items()},
    }
