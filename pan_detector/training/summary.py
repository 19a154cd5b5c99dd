"""What a training run measured, all of it out of fold: the content of summary.json."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..pan.measures import roc_auc
from ..text.labelled import HUMAN, MACHINE
from .blend import FittedHead
from .material import Material
from .rows import Rows
from .settling import deciding_rows, long_texts, pair_mean

_ROWS_FOR_IMPORTANCE = 200


def figures(p: np.ndarray, rows: Rows) -> dict[str, float | None]:
    humans, machines = (p[rows.y == label] for label in (HUMAN, MACHINE))
    fpr, tpr = (float((own > 0.5).mean()) if len(own) else None for own in (humans, machines))
    return {
        "rows": len(rows),
        "auroc": roc_auc(rows.y, p),
        "balanced_accuracy": None if fpr is None or tpr is None else (1 - fpr + tpr) / 2,
        "fpr": fpr,
        "tpr": tpr,
        "pair_mean": None if fpr is None or tpr is None else pair_mean(p, rows),
    }


def _on_whole_texts(head: FittedHead, among: np.ndarray | bool = True) -> dict[str, float | None]:
    chosen = (head.rows.is_whole | ~head.rows.is_whole.any()) & among  # a baseline may have been given glances only
    return figures(head.p_early[chosen], head.rows[chosen])


def _importance(fused: FittedHead, columns: Mapping[str, np.ndarray]) -> dict[str, float]:
    totals: Counter[str] = Counter()
    for row in np.random.default_rng(0).permutation(len(fused.rows))[:_ROWS_FOR_IMPORTANCE]:
        pushes = fused.classifier.pushes({name: column[row] for name, column in columns.items()})
        totals.update({name: abs(push) for name, push in pushes.items()})
    return {name: float(total / (totals.total() or 1)) for name, total in totals.most_common()}


def _stopping(fused: FittedHead) -> dict[str, Any] | None:
    if (level := fused.classifier.head.settled_at) is None:
        return None
    rows, long = fused.rows, long_texts(fused.rows)
    read = rows.tokens[deciding_rows(fused.p, rows, level)][long].sum() / rows.tokens[long].sum()
    early, thorough = (figures(p[long], rows[long]) for p in (fused.p_early, fused.p))
    return {"settled_at": level, "share_of_tokens_read": float(read), "early": early, "thorough": thorough}


def summarise(material: Material, heads: Mapping[str, FittedHead]) -> dict[str, Any]:
    fused, rows, wholes = heads["fused"], material.rows, material.rows.is_whole
    parts = {name: np.sign(w or 1) * material.columns[name] for name, w in fused.classifier.head.weights.items()}
    parts |= {"trees": fused.trees.margins} if fused.trees else {}
    generator = np.array([text.model for text in material.texts])[rows.text]
    by_generator = {}
    for name in sorted(set(generator[rows.y == MACHINE])):
        own = (generator == name) & (rows.y == MACHINE)
        by_generator[name] = _on_whole_texts(fused, own | ((rows.y == HUMAN) & np.isin(rows.source, rows.source[own])))
    return {
        "folds_by": material.folds.by,
        "methods": {name: _on_whole_texts(head) for name, head in heads.items()},
        "auroc_of_parts": {name: roc_auc(rows.y[wholes], scores[wholes]) for name, scores in parts.items()},
        "by_source": {name: _on_whole_texts(fused, rows.source == name) for name in sorted(set(rows.source))},
        "by_generator": by_generator,
        "stopping": _stopping(fused),
        "xgboost": {name: head.trees.settings for name, head in heads.items() if head.trees},
        "penalties": {name: fitted.c for name, fitted in material.linear.items()},
        "auroc_by_alpha": material.spans.auc_by_alpha if material.spans else None,
        "importance": _importance(fused, material.columns),
    }
