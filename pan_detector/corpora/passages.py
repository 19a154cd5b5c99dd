"""Cutting a work into labelled passages."""

from collections.abc import Iterable, Iterator
from itertools import islice

import regex

from ..text.labelled import HUMAN, MACHINE, LabelledText
from ..text.language import language
from ..text.normalise import normalise
from ..text.words import count_words, digest
from .languages import UNSPACED
from .prose import sentences
from .works import Work

_FEWEST_WORDS, _USUAL_WORDS, _MOST_WORDS = 25, 300, 400
_LONGEST_SENTENCE = 150  # words; a longer one would leave the passage before it short
_MOST_PASSAGES = {HUMAN: 30, MACHINE: 3}
_START = regex.compile(r"""["'(]{0,2}[\p{L}\p{N}]""")


def cut(sentences: Iterable[str], space: str = " ") -> Iterator[str]:
    """Consecutive runs of whole sentences. A short remainder joins the run before it where it fits."""
    run: list[str] = []
    words = full = 0  # `full` sentences of the run make a passage of the usual length
    for sentence in sentences:
        length = count_words(sentence)
        if length > _LONGEST_SENTENCE:
            continue
        if words + length > _MOST_WORDS:
            full = full or len(run)
            yield space.join(run[:full])
            run, full = run[full:], 0
            words = sum(map(count_words, run))
        if not full and words >= _USUAL_WORDS and _START.match(sentence):
            full = len(run)
        run.append(sentence)
        words += length
    if words >= _FEWEST_WORDS:
        yield space.join(run)


def passages(work: Work) -> Iterator[LabelledText]:
    row, label = work.row, HUMAN if work.kind == "human" else MACHINE
    topic = digest(work.topic)
    runs = cut(sentences(work.text, work.language), "" if work.language in UNSPACED else " ")
    for passage in islice(runs, row.passages or _MOST_PASSAGES[label]):
        text = normalise(passage).text  # again, for marks that met where two paragraphs were joined
        if language(text) in (work.language, None):
            yield LabelledText(
                digest(text), text, label, row.name, topic, work.model, work.kind, row.genre, work.language
            )
