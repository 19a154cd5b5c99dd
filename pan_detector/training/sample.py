"""Drawing the training texts: spread over kinds, sources and topics, with no clue in their length or opening."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from ..signals.excerpt import Excerpt
from ..text.labelled import LabelledText
from ..text.prose import prose
from ..text.vocabulary import Vocabulary
from ..text.windows import sentence_starts
from ..text.words import count_words, digest, first_words
from .folds import assign
from .fusion import special_kinds
from .noise import with_slips
from .parts import sides
from .preset import Preset
from .rows import OTHER, Rows, has_both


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


def taught(rows: Rows, preset: Preset) -> np.ndarray:
    """A mask of the rows that signals learn from. Kinds with their own `signals` would blur what the others share."""
    limited = [name for name, kind in special_kinds(rows, preset.kinds).items() if kind.signals]
    return np.asarray((rows.language != OTHER) & ~np.isin(rows.kind, limited))


def draw(
    texts: Sequence[LabelledText], preset: Preset, words: Vocabulary, seed: int, most: int | None
) -> tuple[Rows, Rows, int, str]:
    """The crops as scoring would see them; all the rows that teach, with their whole prose as their texts; how many
    crops, from the first on, are for the fusion; and what folds go by. Any other long text is cropped twice.
    """
    shares, left_out = {name: kind.share for name, kind in preset.kinds.items()}, preset.left_out_languages
    english, others = sides(texts) if preset.english_texts else ([], [])
    texts, english = (others, english) if has_both([text.label for text in others]) else (texts, [])
    if 2 * sum(text.language in left_out for text in texts) > len(texts):  # then they are what the model is for
        left_out = []
    drawn = in_turns(texts, preset.kind_of, shares, seed, left_out)[:most]
    for_fusion, proses = set(drawn[: preset.fusion_texts]), dict[LabelledText, str]()
    if english := in_turns(english, preset.kind_of, shares, seed)[: min(preset.english_texts, len(drawn))]:
        drawn = drawn[: preset.lm_texts] + english

    def excerpt(text: LabelledText, seed: int = seed) -> Excerpt:
        proses[text] = proses.get(text) or prose(text.text, words).text
        cropped = crop(text, proses[text], text in for_fusion, preset, seed)
        return Excerpt.whole(cropped, prose(cropped, words), preset.window)

    rows = Rows.of(drawn, excerpt)
    count, numbers = len(for_fusion.intersection(rows.texts)), np.arange(len(rows))
    (folds, by), kind = assign(list(rows.texts), seed, count), np.array(list(map(preset.kind_of, rows.texts)))
    if english:  # they would teach sharper lines between the kinds than hold in other languages
        kind = np.where(np.isin(kind, [name for name, own in preset.kinds.items() if own.signals]), kind, rows.kind)
    language = np.where([text.language in left_out for text in rows.texts], OTHER, rows.language)
    teaches = taught(rows := replace(rows, kind=kind, fold=folds, language=language), preset)
    corpus = replace(rows, texts=np.fromiter((replace(text, text=proses[text]) for text in rows.texts), object))
    once = np.flatnonzero((numbers < count) | (teaches & (numbers < (preset.lm_texts or len(rows)) + len(english))))
    twice = [i for i in once[count:] if count_words(proses[rows.texts[i]]) >= 2 * preset.window]
    crops = [*rows.excerpts[once], *(excerpt(text, seed + 1) for text in rows.texts[twice])]
    return rows[np.array([*once, *twice])].with_excerpts(crops), corpus[teaches], count, by
