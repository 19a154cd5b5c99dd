"""A run's figures: the content of robustness.json."""

from itertools import combinations
from typing import Any

import numpy as np

from ..pan.analysis import interval, resamples
from ..pan.measures import measures, pan_mean, ranking_score
from ..text.labelled import MACHINE
from ..text.words import count_words
from .run import Run

_WORST = 10
_QUOTED = 1500  # characters of a worst case's text


def _worst(run: Run, method: str, answers: dict[str, np.ndarray]) -> list[dict[str, Any]]:
    """The cases answered furthest from their truth, each in its worst set only."""
    cases = [
        (abs(p - item.labels[0]), name, item, p)
        for name, found in answers.items()
        for item, p in zip(run.sets[name].items, found.tolist(), strict=True)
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
        worst.setdefault(item.id, {"set": name, "id": item.id, "answer": p, "truth": item.labels[0], "texts": texts})
    return list(worst.values())


def summarise(run: Run, rounds: int, seed: int) -> dict[str, Any]:
    """All methods, and all variants of one set, are resampled by the same draws, so that differences are paired."""
    methods, rankings = {}, {}
    origins = {name: tuple(item.id for item in cases.items) for name, cases in run.sets.items()}
    seeds = {name: seed + list(origins.values()).index(ids) for name, ids in origins.items()}
    for method in run.scores:
        answers = {name: run.answers(method, name) for name in run.sets}
        sets, draws = {}, []
        for name, p in answers.items():
            y, is_pairs = run.sets[name].y(), run.sets[name].is_pairs
            draws.append([pan_mean(y[d], p[d], is_pairs) for d in resamples(len(y), rounds, seeds[name])])
            sets[name] = {**measures(y, p, is_pairs), "interval": interval(draws[-1])}
        means = np.array([figures["mean"] for figures in sets.values()], float)
        rankings[method] = np.array([ranking_score(column) for column in np.array(draws).T])
        methods[method] = {
            **dict(
                zip(("min", "q1", "median", "q3", "max"), np.percentile(means, range(0, 101, 25)).tolist(), strict=True)
            ),
            "ranking": ranking_score(means),
            "interval": interval(rankings[method]),
            "sets": sets,
            "worst": _worst(run, method, answers),
        }
    differences = [
        {
            "first": first,
            "second": second,
            "difference": np.subtract(methods[first]["ranking"], methods[second]["ranking"]).item(),
            "interval": interval(rankings[first] - rankings[second]),
        }
        for first, second in combinations(methods, 2)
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
