"""Judging texts: the only way to a score."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..networks.reader import Reader
from ..networks.trace import Depth
from ..pan.combine import logit
from ..signals import SIGNALS
from ..signals.excerpt import Excerpt
from ..signals.signal import Context, Features, Signal
from ..system.progress import chunked
from ..text.language import language
from ..text.mapped import Mapped
from ..text.normalise import Normalised
from ..text.prose import prose
from ..text.vocabulary import Vocabulary, vocabulary
from ..text.words import first_words, without_surrogates
from .features import measure
from .manifest import Contents, Manifest
from .pipeline import Pipeline
from .stage import Stage, runs

FEWEST_WORDS = 10  # a shorter text gets no score
_WINDOWS_IN_A_SECTION = 24
_QUICK_CHUNK = 128


def word_list(reader: Reader) -> Vocabulary:
    """For undoing swaps and hyphens: the encoder's tokens, or else the first LM's."""
    return reader.once(Vocabulary, lambda: vocabulary(reader.tokenizer(reader.encoder or reader.lms[0]).vocabulary()))


def as_it_is(text: str) -> Normalised:
    return Normalised(Mapped.of(without_surrogates(text)), [])


def excerpt_of(text: str, pipeline: Pipeline, reader: Reader, raw: bool = False) -> Excerpt:
    """A text's prose, cut into windows that are yet to be read."""
    return Excerpt.whole(text, as_it_is(text) if raw else prose(text, word_list(reader)), pipeline.window)


@dataclass(frozen=True)
class Judgement:
    """One method's answer for one text. It rests on the `features` of `words_read` words."""

    p_machine: float = 0.5
    words_read: int = 0
    features: Features = field(default_factory=dict)


@dataclass(frozen=True)
class Model:
    manifest: Contents
    signals: Mapping[str, Signal]  # those that were asked for
    reader: Reader
    fingerprints: np.ndarray  # of the training texts

    @classmethod
    def manifest_of(cls, content: dict[str, Any], path: Path) -> Contents:
        return Manifest.checked(content, path)

    @classmethod
    def completed(cls, manifest: Contents, folder: Path) -> Contents:
        """With whatever its heads keep in other files."""
        return manifest

    @classmethod
    def load_signal(cls, name: str, folder: Path, manifest: Contents, context: Context) -> Signal:
        return SIGNALS[name].type.load(folder, context)

    @property
    def checksum(self) -> str:
        return hashlib.sha256(self.manifest.model_dump_json().encode()).hexdigest()[:16]

    def excerpt(self, text: str, raw: bool = False) -> Excerpt:
        """All of a text that may be judged."""
        return excerpt_of(text, self.manifest.pipeline, self.reader, raw)

    def shown(self, whole: Excerpt, raw: bool) -> Excerpt:
        """All of a text that evidence covers."""
        return whole

    def sections(self, shown: Excerpt) -> Iterator[Excerpt]:
        """That, a part at a time."""
        return (shown.part(run) for run in runs(shown, _WINDOWS_IN_A_SECTION))

    def as_stored(self, text: str) -> str:
        """A corpus text from where a stored window starts, as far as that window can reach."""
        return first_words(text, 3 * self.manifest.pipeline.window)

    def warnings(self, whole: Excerpt) -> tuple[str, ...]:
        known = self.manifest.languages
        found = language(whole.part(whole.in_reading_order[:3]).text) if whole.words >= FEWEST_WORDS else None
        if found is None or found in known:
            return ()
        return (
            f"The text seems to be in a language ({found}) that the model does not know well ({', '.join(known)}).",
        )

    def chunk(self, method: str) -> int:
        """Texts to judge at once. A method that stops at the LMs' states takes more, to fill its later batches."""
        depth = max(self.signals[name].needs for name in self.manifest.heads[method].signals)
        return max(self.reader.hardware.chunk, _QUICK_CHUNK if depth is Depth.STATES else 0)

    def _step(self, method: str, stage: Stage, wholes: Sequence[Excerpt]) -> dict[Excerpt, Judgement]:
        """Where a stage takes a text in several parts, each part's features weigh as much as its words."""
        head = self.manifest.heads[method]
        signals = {name: self.signals[name] for name in head.signals}
        parts = ((whole, part) for whole in wholes for part in stage.excerpts(whole, self.reader))
        measured: dict[Excerpt, list[tuple[Features, int]]] = {}
        for chunk in chunked(parts, self.chunk(method)):
            found = measure([part for _, part in chunk], signals, self.reader)
            for (whole, part), features in zip(chunk, found, strict=True):
                measured.setdefault(whole, []).append((features, part.words))
        judged = {}
        for whole, own in measured.items():
            words = sum(count for _, count in own)
            mean = {name: sum(part[name] * (count / words) for part, count in own) for name in own[0][0]}
            judged[whole] = Judgement(head.p_machine(mean, words), words, mean)
        return judged

    def judge(self, wholes: Sequence[Excerpt], method: str, thorough: bool = False) -> list[Judgement]:
        """No text's answer depends on another's. Methods that judge the same excerpts share their traces."""
        judged: dict[Excerpt, Judgement] = {}
        unsettled = [whole for whole in wholes if whole.words >= FEWEST_WORDS]
        for stage in self.manifest.heads[method].plan(thorough):
            found = self._step(method, stage, unsettled)
            judged |= found
            level = stage.settled_at or np.inf
            unsettled = [
                whole for whole in unsettled if whole not in found or abs(logit(found[whole].p_machine)) < level
            ]
        return [judged.get(whole, Judgement()) for whole in wholes]
