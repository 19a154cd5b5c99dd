"""The evidence behind one score, in the user's own characters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeVar

import numpy as np

from ..networks.reader import Reader
from ..networks.trace import Depth, Statistics, Window
from ..signals.exagpt import ExaGpt
from ..signals.excerpt import FEWEST_WORDS, Excerpt
from ..signals.signal import Features
from ..system.progress import chunked
from ..text.marks import Highlight, Passage, Span, Token
from . import passages, spans
from .features import mean, measure
from .finding import Finding
from .model import Model

_SECTIONS_AT_ONCE = 6
Mark = TypeVar("Mark", Highlight, Passage, Span, Token)


@dataclass(frozen=True)
class Evidence:
    finding: Finding
    spans: list[Span]
    passages: list[Passage]

    @property
    def p_overall(self) -> float:
        return float(np.mean([span.p for span in self.spans])) if self.spans else 0.5


def _in_original(whole: Excerpt, marks: Iterable[Mark]) -> Iterator[Mark]:
    """From places in the prose. Where one character became several (… or ﬁ), it belongs to the first mark."""
    done = 0
    for mark in marks:
        start, end = whole.prose.mapped.origin(mark.start, mark.end) if mark.end > mark.start else (done, done)
        yield replace(mark, start=max(start, done), end=max(end, done))
        done = max(end, done)


def gather(model: Model, whole: Excerpt, method: str, thorough: bool) -> Evidence:
    """Take the whole text through the first stage. A method that uses the probe then rests on all of it too."""
    manifest, settings = model.manifest, model.manifest.passages_in(whole.language)
    exagpt = model.signals["exagpt"] if "exagpt" in manifest.pipeline.signals else None
    scorers = [model.signals[name] for name in settings.signals] if settings and whole.words >= FEWEST_WORDS else []
    used = model.signals_of([method])
    is_binding = any(signal in scorers for signal in used.values())
    first_stage = {name: signal for name, signal in used.items() if is_binding and signal.needs < Depth.STATISTICS}
    depth = max((signal.needs for signal in (exagpt, *scorers) if signal), default=Depth.WORDS)
    hits: list[spans.Hit] = []
    sentences: list[np.ndarray] = []
    parts: list[tuple[Features, int]] = []
    for sections in chunked(manifest.pipeline.last_stage.sections(whole), _SECTIONS_AT_ONCE):
        model.reader.read([window for section in sections for window in section.windows], depth)
        for section in sections:
            hits += spans.search(exagpt, section) if isinstance(exagpt, ExaGpt) else []
            sentences += [passages.sentences(window, scorers) for window in section.windows if scorers]
        parts += zip(measure(sections, first_stage, model.reader), (own.words for own in sections), strict=True)
    (finding,) = model.judge([whole], method, thorough, known=mean(parts) if first_stage else None)
    marks = []
    if sentences and settings:
        finding = finding.with_passages(rows := np.vstack(sentences), settings, is_binding, manifest.pipeline.max_words)
        for own in finding.passages:
            start, end = int(rows[own.first, 0]), int(rows[own.last - 1, 1])
            marks.append(Passage(start=start, end=end, p_machine=own.p_machine, verdict=own.verdict))
    shown = spans.with_neighbours(exagpt, hits, model.as_stored) if isinstance(exagpt, ExaGpt) else []
    return Evidence(finding, list(_in_original(whole, shown)), list(_in_original(whole, marks)))


def tokens(whole: Excerpt, reader: Reader) -> list[Token]:
    """Ranks under the first LM. A long text is read in pieces, each without the ones before it."""
    tracer, lm, text = reader.tracer(0), reader.families[0][0], whole.text
    windows, done = [], 0
    while text[done:].strip():
        windows.append(Window(text[done : done + 16 * tracer.max_tokens], done))
        done += max(tracer.tokens(windows[-1]).offsets[-1][1], 1)
    found: list[Token] = []
    for batch in chunked(map(Window.unread, windows), 8):
        tracer.trace(batch, Depth.STATISTICS, [lm])
        for window in batch:
            trace = window.traces[lm.label]
            places = pairwise([window.start, *(window.start + trace.ends).tolist()])
            ranks = zip(places, Statistics(trace.statistics)["rank"], strict=True)
            found += [Token(start=start, end=end, rank=int(rank)) for (start, end), rank in ranks]
    return [token for token in _in_original(whole, found) if token.end > token.start]


def highlights(model: Model, method: str, whole: Excerpt) -> list[Highlight]:
    """The method's own evidence, on as much as its last stage reads."""
    head = model.manifest.heads[method]
    part = head.stages[-1].excerpt(whole)
    found = sorted((h for name in head.signals for h in model.signals[name].highlights(part)), key=lambda h: h.start)
    in_prose = (replace(own, start=part.in_prose(own.start), end=part.in_prose(own.end)) for own in found)
    return list(_in_original(whole, in_prose))
