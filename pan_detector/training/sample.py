"""Drawing the training texts: spread over kinds, sources and generators, with no clue in their length or opening."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from ..text.labelled import HUMAN, MACHINE, LabelledText
from ..text.windows import sentence_starts
from ..text.words import count_words, first_words
from .preset import Preset

_LONE_HUMANS = 0.2  # from sources that few machine texts call on, for each machine text


@dataclass(frozen=True)
class Crop:
    """`words` are a part of the prose of `text`. Only crops `for_fusion` go through the whole LMs."""

    text: LabelledText
    words: str
    for_fusion: bool


def grouped(texts: Iterable[LabelledText], key: Callable[[LabelledText], Hashable]) -> list[list[LabelledText]]:
    groups = defaultdict(list)
    for text in texts:
        groups[key(text)].append(text)
    return list(groups.values())


def genre_of(text: LabelledText) -> str:
    return text.genre or text.source


def _in_turn(texts: list[LabelledText], seed: int) -> Iterator[LabelledText]:
    """One source's texts. Generators take turns, and each topic is used once before any is used again."""
    texts = random.Random(f"{seed} {texts[0].source}").sample(texts, len(texts))
    while texts:
        used: set[str] = set()
        later: list[LabelledText] = []
        queues = grouped(texts, lambda text: (text.model, text.kind))
        while queues := [queue for queue in queues if queue]:
            for queue in queues:
                while queue and queue[-1].topic in used:
                    later.append(queue.pop())
                if queue:
                    used.add(queue[-1].topic)
                    yield queue.pop()
        texts = later


def _ranked(texts: list[LabelledText], share: float, preset: Preset, seed: int) -> list[tuple[float, LabelledText]]:
    """Each text with its turn. A source's part of the share grows with the square root of its size."""
    sources = grouped(texts, lambda text: text.source)
    parts = [math.sqrt(len(own)) * preset.emphasis.get(own[0].source, 1.0) for own in sources]
    return [
        ((turn + 0.5) / (share * part / sum(parts)), text)
        for own, part in zip(sources, parts, strict=True)
        for turn, text in enumerate(_in_turn(own, seed))
    ]


def _in_order(ranked: Iterable[tuple[float, LabelledText]]) -> list[LabelledText]:
    return [text for _, text in sorted(ranked, key=lambda entry: (entry[0], entry[1].source))]


def _again(humans: list[LabelledText], window: int) -> Iterator[LabelledText]:
    """Where a genre runs out of human texts, a long one gives a further crop for each further window of it."""
    return (text for crops in (2, 3, 4) for text in humans if count_words(text.text) >= crops * window)


def _couples(texts: Sequence[LabelledText], preset: Preset, seed: int) -> list[list[LabelledText]]:
    """Best first: a machine text with a human text of its topic, or else of its genre. What is left comes alone."""
    machines, humans = ([text for text in texts if text.label == label] for label in (MACHINE, HUMAN))
    kinds = grouped(machines, preset.kind_of)
    shares = [preset.kind(own[0]).share for own in kinds]
    ranked = [entry for own, share in zip(kinds, shares, strict=True) for entry in _ranked(own, share, preset, seed)]
    # Where the classes share no genre, any two texts will do.
    genre = genre_of if set(map(genre_of, machines)) & set(map(genre_of, humans)) else lambda _: ""
    with_machines, with_humans = ({text.source for text in own} for own in (machines, humans))
    wanted = Counter(genre(text) for text in machines if text.source not in with_humans)
    unpaired = grouped((text for text in humans if text.source not in with_machines), genre)
    lone = [text for own in unpaired if len(own) > wanted[genre(own[0])] for text in own]
    again = {genre(own[0]): _again(own, preset.window) for own in unpaired}
    ranked += _ranked(lone, _LONE_HUMANS * sum(shares), preset, seed)
    by_topic = {own[0].topic: iter(own) for own in grouped(humans, lambda text: text.topic)}
    by_genre = {genre(own[0]): iter(_in_order(_ranked(own, 1, preset, seed))) for own in grouped(humans, genre)}
    couples, alone, used = [], [], set()
    for text in _in_order(ranked):
        pools = (by_topic.get(text.topic, ()), by_genre.get(genre(text), ())) if text.label == MACHINE else [[text]]
        human = next((own for pool in pools for own in pool if own not in used), None)
        if not human and text.source not in with_humans:
            human = next(again.get(genre(text), iter(())), None)
        if human:
            used.add(human)
            couples.append(list(dict.fromkeys([text, human])))
        elif text.label == MACHINE:
            alone.append([text])
    return [*couples, *alone, *([text] for pool in by_genre.values() for text in pool if text not in used)]


def _crop(prose: str, length: int, rng: random.Random) -> str:
    spare = len(first_words(prose, count_words(prose) - length)) + 1
    start = rng.choice([start for start in sentence_starts(prose) if start <= spare])
    return first_words(prose[start:], length)


def draw(
    texts: Sequence[LabelledText], budget: int | None, preset: Preset, prose: Callable[[str], str], seed: int
) -> Iterator[Crop]:
    """At most `budget` crops. A smaller budget gives the start of a larger one's list, so both share a cache.

    A couple is cut to one of the preset's `lengths`. After the fusion's texts, crops are one window long at most.
    """
    counts: Counter[bool] = Counter()
    for couple in _couples(texts, preset, seed):
        for_fusion = preset.fusion_texts is None or counts[True] < preset.fusion_texts
        if not for_fusion and preset.kind(couple[0]).fusion_only:
            continue
        rng, whole = random.Random(f"{seed} {couple[0].id}"), [prose(text.text) for text in couple]
        length = min(rng.choice(preset.lengths), *map(count_words, whole), math.inf if for_fusion else preset.window)
        for text, own in zip(couple, whole, strict=True):
            if counts.total() == budget:
                return
            counts[for_fusion] += 1
            yield Crop(text, _crop(own, int(length), rng), for_fusion)


def draw_whole(texts: Sequence[LabelledText], budget: int | None, seed: int) -> list[LabelledText]:
    """At most `budget` texts, uncut, with the classes taking turns."""
    classes = (_in_turn(own, seed) for own in grouped(texts, lambda text: text.label))
    return [text for turn in zip_longest(*classes) for text in turn if text][:budget]
