"""Judging texts: the only way to a finding."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ..files.folder import Folder
from ..networks.reader import Reader
from ..networks.trace import Depth
from ..signals.excerpt import FEWEST_WORDS, Excerpt
from ..signals.signal import Features, Signal
from ..system.progress import chunked
from ..text.mapped import Mapped
from ..text.normalise import Normalised, normalise
from ..text.prose import prose
from ..text.vocabulary import Vocabulary
from ..text.words import first_words, without_surrogates
from .calibration import probability, softened
from .features import mean, measure, signal_of
from .finding import VERDICT_FPR, Finding
from .manifest import Manifest
from .stage import read_in_stages

_QUICK_CHUNK = 128


@dataclass(frozen=True)
class Model:
    manifest: Manifest
    folder: Folder
    signals: Mapping[str, Signal]
    reader: Reader
    vocabulary: Vocabulary
    fingerprints: np.ndarray  # of the training texts

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(self.manifest.model_dump_json().encode()).hexdigest()[:16]

    def excerpt(self, text: str, raw: bool = False) -> Excerpt:
        """A text's prose, cut into windows that are yet to be read."""
        found = Normalised(Mapped.of(without_surrogates(text)), []) if raw else prose(text, self.vocabulary)
        return Excerpt.whole(text, found, self.manifest.pipeline.window)

    def as_stored(self, text: str) -> str:
        """A corpus text from where a stored window starts, as far as that window can reach."""
        return normalise(first_words(text, 3 * self.manifest.pipeline.window), self.vocabulary).text

    def chunk(self, method: str) -> int:
        """Texts to judge at once. A method that stops at the LMs' states takes more, to fill its later batches."""
        depth = max(self.signals[name].needs for name in self.manifest.heads[method].signals)
        return max(self.reader.hardware.chunk, _QUICK_CHUNK if depth is Depth.STATES else 0)

    def judge(
        self,
        wholes: Sequence[Excerpt],
        method: str,
        thorough: bool = False,
        fpr: float = VERDICT_FPR,
        known: Features | None = None,
    ) -> list[Finding]:
        """No text's finding depends on another's. Methods that judge the same excerpts share their traces.

        `known` features were measured on all of the one text, and are not measured again.
        """
        head, languages = self.manifest.heads[method], (None, *self.manifest.languages)
        signals = {name: self.signals[name] for name in head.signals if name not in map(signal_of, known or ())}
        stages = head.stages[-1:] if thorough else head.stages
        unread = partial(Finding, knows_no_language=not self.manifest.languages)
        found = [unread(own, head.threshold(fpr, own.words, thorough), own.language in languages) for own in wholes]
        long = np.flatnonzero([whole.words >= FEWEST_WORDS for whole in wholes])

        def read(number: int, texts: np.ndarray) -> np.ndarray:
            stage, measured, z = stages[number], defaultdict(list), []
            parts = (
                (i, part)
                for i in long[texts]
                for part in (stage.sections(wholes[i]) if thorough else [stage.excerpt(wholes[i])])
            )
            for chunk in chunked(parts, self.chunk(method)):
                excerpts = [part for _, part in chunk]
                for (i, part), features in zip(chunk, measure(excerpts, signals, self.reader), strict=True):
                    measured[i].append((features, part.words))
            for i, own in measured.items():
                features, words = mean(own) | (known or {}), wholes[i].words if known else sum(n for _, n in own)
                z.append(head.log_odds(features, words))
                found[i] = replace(found[i], p_machine=float(probability(z[-1])), words_read=words, features=features)
            # The first stage's glance clears no very long text, and no early stage accuses all of a document.
            is_glance = [number == 0 and len(wholes[i].windows) > 2 * stages[-1].windows for i in measured]
            return np.asarray(softened(np.array(z)).clip(np.where(is_glance, 0, -np.inf), 0 if known else np.inf))

        read_in_stages(stages, len(long), read)
        return found
