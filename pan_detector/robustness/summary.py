"""A run's figures: the content of robustness.json."""

from itertools import combinations
from typing import Any

import numpy as np

from ..pan.analysis import group_measures, interval, resamples
from ..pan.measures import pan_mean, ranking_score
from ..text.labelled import MACHINE
from ..text.words import count_words
from .run import Run

_WORST = 10
_QUOTED = 1500  # characters of a worst case's text


def _worst(run: Run, method: str, answers: dict[str, np.ndarray], origins: dict[str, int]) -> list[dict[str, Any]]:
    """The wrong answers that lie furthest from their truth, each in its worst set only."""
    cases = [
        (abs(p - item.labels[0]), name, item, p)
        for name, found in answers.items()
        for item, p in zip(run.sets[name].items, found.tolist(), strict=True)
        if (p < 0.5 if item.labels[0] else p > 0.5)
    ]
    worst: dict[Any, dict[str, Any]] = {}
    for _, name, item, p in sorted(cases, key=lambda case: -case[0]):
        if len(worst) == _WORST:
            break
        texts = [
            {
                "label": "machine" if label == MACHINE else "human",
                "p_machine": run.scores[method].get(text, 0.5),
                "text": text[:_QUOTED],
            }
            for text, label in zip(item.texts, item.labels, strict=True)
        ]
        case = {"set": name, "id": item.id, "answer": p, "truth": item.labels[0], "texts": texts}
        worst.setdefault((origins[name], item.id), case)
    return list(worst.values())


def _spread(means: list[float]) -> dict[str, float | None]:
    values = [*np.percentile(means, range(0, 101, 25)).tolist(), ranking_score(means)] if means else [None] * 6
    return dict(zip(("min", "q1", "median", "q3", "max", "ranking"), values, strict=True))


def summarise(run: Run, rounds: int, seed: int) -> dict[str, Any]:
    """All methods, and all variants of one set, are resampled by the same draws, so that differences are paired.

    A set or a draw with one class has no mean, and stays out of the ranking score.
    """
    methods: dict[str, dict[str, Any]] = {}
    rankings = {}
    ids = [tuple(item.id for item in cases.items) for cases in run.sets.values()]
    origins = dict(zip(run.sets, map(ids.index, ids), strict=True))
    for method in run.scores:
        answers = {name: run.answers(method, name) for name in run.sets}
        sets, draws = {}, {}
        for name, p in answers.items():
            y, is_pairs = run.sets[name].y(), run.sets[name].is_pairs
            drawn = resamples(len(y), rounds, seed + origins[name])
            draws[name] = np.array([pan_mean(y[d], p[d], is_pairs) if np.ptp(y[d]) else np.nan for d in drawn])
            sets[name] = {**group_measures(y, p, is_pairs), "interval": interval(draws[name])}
        means = {name: figures["mean"] for name, figures in sets.items() if figures["mean"] is not None}
        rankings[method] = np.array([ranking_score(column) for column in np.array([draws[name] for name in means]).T])
        methods[method] = {
            **_spread([*means.values()]),
            "interval": interval(rankings[method]),
            "sets": sets,
            "worst": _worst(run, method, answers, origins),
        }
    differences = [
        {
            "first": first,
            "second": second,
            "difference": methods[first]["ranking"] - methods[second]["ranking"],
            "interval": interval(rankings[first] - rankings[second]),
        }
        for first, second in combinations(methods, 2)
        if methods[first]["ranking"] is not None
    ]
    sets_about = {name: {"cases": len(cases.items), "pairs": cases.is_pairs} for name, cases in run.sets.items()}
    settings = {"seed": seed, "bootstrap": rounds, "combine": run.combine}
    return {**settings, "sets": sets_about, "methods": methods, "differences": differences, "warnings": run.warnings}


def single_texts(run: Run) -> dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each method, the label, P(machine) and word count of every distinct text that it scored."""
    items = (item for cases in run.sets.values() for item in cases.items)
    labels = {text: label for item in items for text, label in zip(item.texts, item.labels, strict=True)}
    return {
        method: (
            np.array([labels[text] for text in scores]),
            np.array(list(scores.values())),
            np.array([count_words(text) for text in scores]),
        )
        for method, scores in run.scores.items()
    }
