"""Drawing the training texts: spread over sources and generators, with no clue in their length."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from ..text.labelled import HUMAN, MACHINE, LabelledText
from ..text.words import count_words, first_words


def grouped(texts: Iterable[LabelledText], key: Callable[[LabelledText], Hashable]) -> list[list[LabelledText]]:
    groups = defaultdict(list)
    for text in texts:
        groups[key(text)].append(text)
    return list(groups.values())


def _machines_in_turn(machines: list[LabelledText]) -> Iterator[LabelledText]:
    """Generators take turns, and each topic is used once before any is used again."""
    while machines:
        used: set[str] = set()
        later: list[LabelledText] = []
        queues = grouped(machines, lambda text: (text.model, text.kind))
        while queues := [queue for queue in queues if queue]:
            for queue in queues:
                while queue and queue[-1].topic in used:
                    later.append(queue.pop())
                if queue:
                    used.add(queue[-1].topic)
                    yield queue.pop()
        machines = later


def _couples(texts: list[LabelledText], lengths: Sequence[int], rng: random.Random) -> Iterator[list[LabelledText]]:
    """One source's texts, best first: a machine text with a human text, from its topic if possible, cut alike.

    When one class runs out, the other's texts come alone, cut to the length of a used text.
    """
    texts = rng.sample(texts, len(texts))
    humans = [text for text in texts if text.label == HUMAN]
    machines = list(_machines_in_turn([text for text in texts if text.label == MACHINE]))
    unused = {group[0].topic: group for group in grouped(humans, lambda text: text.topic)}
    for machine, _ in zip_longest(machines, humans):
        couple = [machine] if machine else []
        if unused:
            topic = machine.topic if machine and machine.topic in unused else next(reversed(unused))
            couple.append(unused[topic].pop())
            if not unused[topic]:
                del unused[topic]
        others = humans if machine else machines
        models = couple if len(couple) == 2 or not others else [*couple, rng.choice(others)]
        length = min(rng.choice(lengths), *(count_words(text.text) for text in models))
        yield [replace(text, text=first_words(text.text, length)) for text in couple]


def draw(
    texts: Sequence[LabelledText], budget: int | None, lengths: Sequence[int], emphasis: Mapping[str, float], seed: int
) -> list[LabelledText]:
    """At most `budget` texts. A smaller budget gives the start of a larger one's list, so both share a cache.

    A source's share grows with the square root of its size, times its `emphasis`. Each couple is cut to one of
    `lengths`, in words.
    """
    ranked = []
    for group in grouped(texts, lambda text: text.source):
        source = group[0].source
        share = math.sqrt(len(group)) * emphasis.get(source, 1.0)
        for turn, couple in enumerate(_couples(group, lengths, random.Random(f"{seed} {source}"))):
            ranked.append((len(couple) == 1, (turn + 0.5) / share, source, couple))
    return [text for *_, couple in sorted(ranked, key=lambda entry: entry[:3]) for text in couple][:budget]
