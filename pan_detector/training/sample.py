"""Drawing the training texts: spread over kinds, sources and topics, with no clue in their length or opening."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from itertools import zip_longest

from ..text.labelled import LabelledText
from ..text.windows import sentence_starts
from ..text.words import count_words, digest, first_words
from .noise import with_slips
from .preset import Preset


def _grouped(texts: Iterable[LabelledText], key: Callable[[LabelledText], Hashable]) -> list[list[LabelledText]]:
    groups = defaultdict(list)
    for text in texts:
        groups[key(text)].append(text)
    return list(groups.values())


def _by_topic(texts: list[LabelledText], seed: int) -> list[LabelledText]:
    """Each topic is used once before any is used again. Both classes take the topics in the same order."""
    uses: Counter[str] = Counter()
    order = {}
    for text in sorted(texts, key=lambda text: digest(f"{seed} {text.id}")):
        order[text] = uses[text.topic], digest(f"{seed} {text.topic}")
        uses[text.topic] += 1
    return sorted(texts, key=order.__getitem__)


def in_turns(
    texts: Sequence[LabelledText],
    kind_of: Callable[[LabelledText], str],
    shares: Mapping[str, float],
    seed: int,
    pooled: Collection[str] = (),
) -> list[LabelledText]:
    """The order in which texts are drawn, so that a smaller sample is the start of a larger one.

    The classes alternate, and so do the languages, of which the `pooled` ones count as one. The kinds of machine text
    come by their `shares`. A source's part of its kind grows with the square root of its size.
    """
    turns = {}
    for kind in _grouped(texts, lambda text: (kind_of(text), text.language in pooled or text.language)):
        sources = _grouped(kind, lambda text: (text.source, text.language))
        part = shares.get(kind_of(kind[0]), 1) / sum(math.sqrt(len(source)) for source in sources)
        for source in sources:
            for turn, text in enumerate(_by_topic(source, seed)):
                turns[text] = (turn + 0.5) / (part * math.sqrt(len(source)))
    classes = _grouped(sorted(turns, key=turns.__getitem__), lambda text: text.label)
    return [text for pair in zip_longest(*classes) for text in pair if text]


def crop(text: LabelledText, prose: str, for_fusion: bool, preset: Preset, seed: int) -> str:
    """From a random sentence start. The topic decides the length and the slips, so neither reveals the class.

    A crop that is not `for_fusion` takes one window at most, since more texts teach more than longer ones.
    """
    by_topic, own = random.Random(f"{seed} {text.topic}"), random.Random(f"{seed} {text.id}")
    has_slips = by_topic.random() < preset.noise
    length = by_topic.choice(preset.lengths) if for_fusion else by_topic.randint(preset.window // 2, preset.window)
    spare = len(first_words(prose, max(count_words(prose) - length, 0))) + 1
    words = first_words(prose[own.choice([start for start in sentence_starts(prose) if start <= spare]) :], length)
    return with_slips(words, own) if has_slips else words
