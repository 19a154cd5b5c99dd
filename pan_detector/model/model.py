"""Judging texts: the only way to a finding."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..files.folder import Folder
from ..networks.loading import Lazy
from ..networks.reader import Reader
from ..networks.trace import Depth
from ..signals import SIGNALS
from ..signals.excerpt import FEWEST_WORDS, Excerpt
from ..signals.signal import Features, Signal
from ..signals.student import Student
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
from .scout import scout
from .stage import read_in_stages

_CHUNKS = {"fast": 128, "instant": 256}
_UNKNOWN = "unknown_language"


@dataclass(frozen=True)
class Model:
    manifest: Manifest
    folder: Folder
    signals: Mapping[str, Signal]
    reader: Reader
    vocabulary: Vocabulary
    fingerprints: np.ndarray  # of the training texts
    others: "Lazy[Model] | None" = None  # the part for other languages than English
    others_checksum: str = ""
    fetched: dict[tuple[str, float], bool] = field(default_factory=dict)  # by method and time, whether `fetch` worked

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(self.manifest.model_dump_json().encode() + self.others_checksum.encode()).hexdigest()[:16]

    def excerpt(self, text: str, raw: bool = False) -> Excerpt:
        """A text's prose, cut into windows that are yet to be read."""
        found = Normalised(Mapped.of(without_surrogates(text)), []) if raw else prose(text, self.vocabulary)
        return Excerpt.whole(text, found, self.manifest.pipeline.window)

    def as_stored(self, text: str) -> str:
        """A corpus text from where a stored window starts, as far as that window can reach."""
        return normalise(first_words(text, 3 * self.manifest.pipeline.window), self.vocabulary).text

    def chunk(self, method: str) -> int:
        """Texts to judge at once. A quicker method takes more, to fill its later batches."""
        return max(self.reader.hardware.chunk, _CHUNKS.get(method, 0))

    def signals_of(self, methods: Iterable[str]) -> dict[str, Signal]:
        """Those that these methods use, loaded."""
        names = {name for method in methods for name in self.manifest.heads[method].signals}
        return {name: self.signals[name] for name in sorted(names)}

    def fetch(self, methods: Iterable[str]) -> None:
        """Download the networks that these methods read with, unless they are on this machine."""
        pipeline, signals = self.manifest.pipeline, self.signals_of(methods)
        depth = max((signal.needs for signal in signals.values()), default=Depth.WORDS)
        if any(SIGNALS[name].has_network for name in signals):
            from ..networks.hub import fetch

            lms = (lm for lm in pipeline.lms if depth is Depth.STATISTICS or (depth and lm.layers))
            for checkpoint in filter(None, (pipeline.encoder, *lms)):
                fetch(checkpoint)

    def part(self, language: str | None, method: str) -> "Model":
        """The part of the model that judges this language."""
        if self.others is None or language in (None, "en") or method == "instant":
            return self
        return self.others() if method in self.others().manifest.heads else self

    def unread(self, whole: Excerpt, method: str, thorough: bool, fpr: float, status: str = "too_short") -> Finding:
        languages, head = self.manifest.languages, self.manifest.heads[method].in_language(whole.language)
        is_known, threshold = whole.language in (None, *languages), head.threshold(fpr, whole.words, thorough)
        if method == "instant" and languages and not is_known and whole.words >= FEWEST_WORDS:
            status = _UNKNOWN
        return Finding(whole, threshold, is_known, knows_no_language=not languages, status=status)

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
        head = self.manifest.heads[method]
        signals = {name: self.signals[name] for name in head.signals if name not in map(signal_of, known or ())}
        stages = head.stages[-1:] if thorough else head.stages
        found = [self.unread(whole, method, thorough, fpr) for whole in wholes]
        places = [i for i, own in enumerate(found) if own.whole.words >= FEWEST_WORDS and own.status != _UNKNOWN]
        chosen = [wholes[i] for i in places]
        if head.has_scout and not thorough and isinstance(student := self.signals["instant"], Student):
            chosen = scout(chosen, student)
        # No early stage accuses all of a document, or clears a very long text that no scout has read.
        leanings = [-1 if known else own.leaning or len(own.windows) > 2 * stages[-1].windows for own in chosen]

        def read(number: int, texts: np.ndarray) -> np.ndarray:
            stage, measured, z = stages[number], defaultdict(list), []
            parts = (
                (places[i], part)
                for i in texts
                for part in (stage.sections(chosen[i]) if thorough else [stage.excerpt(chosen[i])])
            )
            for chunk in chunked(parts, self.chunk(method)):
                excerpts = [part for _, part in chunk]
                for (i, part), features in zip(chunk, measure(excerpts, signals, self.reader), strict=True):
                    measured[i].append((features, part.words))
            for i, own in measured.items():
                features, words = mean(own) | (known or {}), wholes[i].words if known else sum(n for _, n in own)
                z.append(head.in_language(wholes[i].language).log_odds(features, words))
                p = float(probability(z[-1]))
                found[i] = replace(found[i], p_machine=p, words_read=words, features=features, status="ok")
            return softened(np.array(z))

        read_in_stages(stages, np.array(leanings, float), read)
        return found
