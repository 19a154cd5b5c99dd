"""Splitting texts so that no fit is judged on a topic or source that it has seen."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..corpora.sources import catalogue
from ..errors import PanDetectorError
from ..pan.training_data import NO_TOPIC
from ..text.labelled import HUMAN, MACHINE, LabelledText
from ..text.words import digest

_FOLDS = 5


def hold_out(texts: Sequence[LabelledText], share: float, seed: int) -> tuple[list[LabelledText], list[LabelledText]]:
    """The texts to train on, and those of a share of the topics."""
    topics = sorted({text.topic for text in texts}, key=lambda topic: digest(f"{seed} {topic}"))
    aside = set(topics[: round(share * len(topics))])
    return [text for text in texts if text.topic not in aside], [text for text in texts if text.topic in aside]


def _spread(groups: Sequence[str], labels: Sequence[int], seed: int) -> np.ndarray:
    """Largest group first, each to the fold that has the fewest texts of its classes."""
    sizes = Counter(zip(groups, labels, strict=True))
    names = sorted(set(groups))
    random.Random(seed).shuffle(names)
    loads = np.zeros((min(_FOLDS, len(names)), 2))
    fold_of = {}
    for name in sorted(names, key=lambda name: -(sizes[name, HUMAN] + sizes[name, MACHINE])):
        size = np.array([sizes[name, HUMAN], sizes[name, MACHINE]])
        fold_of[name] = int(np.argmin(loads @ size))
        loads[fold_of[name]] += size
    return np.array([fold_of[name] for name in groups])


def by_topic(texts: Sequence[LabelledText], seed: int) -> np.ndarray:
    return _spread([text.topic for text in texts], [text.label for text in texts], seed)


def assign(texts: Sequence[LabelledText], seed: int, judged: int | None = None) -> tuple[np.ndarray, str]:
    """Each text's fold, and what the folds go by: the source if each class has three among the first `judged` texts,
    or else the topic.
    """
    labels, source_of = [text.label for text in texts], {text.topic: text.source for text in reversed(texts)}
    group_of = {source: group[0] for group in catalogue().mirrored for source in group}
    sources = [group_of.get(source := source_of[text.topic], source) for text in texts]  # a topic is never split
    counts = Counter(label for _, label in set(zip(sources[:judged], labels, strict=False)))
    if min(counts[HUMAN], counts[MACHINE]) >= 3:
        folds, by = _spread(sources, labels, seed), "source"
    else:
        folds = by_topic(texts, seed)
        by = "near-duplicates" if all(text.topic.startswith(NO_TOPIC) for text in texts) else "topic"
    if not len(texts) or any(
        np.bincount(np.array(labels)[folds != fold], minlength=2).min() < 3 for fold in set(folds)
    ):
        raise PanDetectorError("too few texts: training needs at least 5 human and 5 machine texts, on 5 topics")
    return folds, by
