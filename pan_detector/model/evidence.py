"""The evidence behind one score, in the user's own characters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..networks.reader import Reader
from ..networks.trace import Depth, Statistics, Window
from ..signals.exagpt import ExaGpt
from ..signals.excerpt import FEWEST_WORDS, Excerpt
from ..signals.signal import Features
from ..system.progress import chunked
from ..text.mapped import Mapped
from ..text.marks import Highlight, Passage, Span, Token
from . import passages, spans
from .features import mean, measure
from .finding import Finding
from .model import Model

_SECTIONS_AT_ONCE = 6


@dataclass(frozen=True)
class Evidence:
    finding: Finding
    spans: list[Span]
    passages: list[Passage]

    @property
    def p_overall(self) -> float:
        return float(np.mean([span.p for span in self.spans])) if self.spans else 0.5


def _ranges(mapped: Mapped, ranges: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """In the original. Where one character became several (… or ﬁ), it belongs to the first range."""
    found, done = [], 0
    for first, last in ranges:
        start, end = mapped.origin(first, last) if last > first else (done, done)
        found.append((max(start, done), max(end, done)))
        done = found[-1][1]
    return found


def gather(model: Model, whole: Excerpt, method: str, thorough: bool) -> Evidence:
    """Take the whole text through the first stage. A method that uses the probe then rests on all of it too."""
    manifest, settings = model.manifest, model.manifest.passages
    exagpt = model.signals["exagpt"] if "exagpt" in manifest.pipeline.signals else None
    judges = [model.signals[name] for name in settings.signals] if settings and whole.words >= FEWEST_WORDS else []
    used = {name: model.signals[name] for name in manifest.heads[method].signals}
    is_binding = any(signal in judges for signal in used.values())
    first_stage = {name: signal for name, signal in used.items() if is_binding and signal.needs < Depth.STATISTICS}
    depth = max((signal.needs for signal in (exagpt, *judges) if signal), default=Depth.WORDS)
    found: list[spans.Found] = []
    sentences: list[np.ndarray] = []
    parts: list[tuple[Features, int]] = []
    for sections in chunked(manifest.pipeline.last_stage.sections(whole), _SECTIONS_AT_ONCE):
        model.reader.read([window for section in sections for window in section.windows], depth)
        for section in sections:
            found += spans.search(exagpt, section) if isinstance(exagpt, ExaGpt) else []
            sentences += [passages.sentences(window, judges) for window in section.windows if judges]
        parts += zip(measure(sections, first_stage, model.reader), (own.words for own in sections), strict=True)
    (finding,) = model.judge([whole], method, thorough, known=mean(parts) if first_stage else None)
    marks = []
    if sentences and settings:
        finding = finding.with_passages(rows := np.vstack(sentences), settings, is_binding)
        ranges = [(int(rows[run.first, 0]), int(rows[run.last - 1, 1])) for run in finding.passages]
        for run, (start, end) in zip(finding.passages, _ranges(whole.prose.mapped, ranges), strict=True):
            marks.append(Passage(start=start, end=end, p_machine=run.p_machine, verdict=run.verdict))
    places = _ranges(whole.prose.mapped, [place for own in found for place in own.places])
    shown = spans.spans(exagpt, found, places, model.as_stored) if isinstance(exagpt, ExaGpt) else []
    return Evidence(finding, shown, marks)


def tokens(whole: Excerpt, reader: Reader) -> list[Token]:
    """Ranks under the first LM. A long text is read in pieces, each without the ones before it."""
    tracer, lm, text = reader.tracer(0), reader.families[0][0], whole.text
    windows, done = [], 0
    while text[done:].strip():
        windows.append(Window(text[done : done + 16 * tracer.max_tokens], done))
        done += max(tracer.tokens(windows[-1]).offsets[-1][1], 1)
    ranges: list[tuple[int, int]] = []
    ranks: list[float] = []
    for i in range(0, len(windows), 8):
        batch = [window.unread() for window in windows[i : i + 8]]
        tracer.trace(batch, Depth.STATISTICS, [lm])
        for window in batch:
            ends = (window.start + window.traces[lm.label].ends).tolist()
            ranges += zip([window.start, *ends], ends, strict=False)
            ranks += Statistics(window.traces[lm.label].statistics)["rank"].tolist()
    places = zip(_ranges(whole.prose.mapped, ranges), ranks, strict=True)
    return [Token(start=start, end=end, rank=int(rank)) for (start, end), rank in places if end > start]


def highlights(model: Model, method: str, whole: Excerpt) -> list[Highlight]:
    """The method's own evidence, on as much as its last stage reads."""
    head = model.manifest.heads[method]
    part = head.stages[-1].excerpt(whole)
    found = sorted((h for name in head.signals for h in model.signals[name].highlights(part)), key=lambda h: h.start)
    ranges = [(part.in_prose(h.start), part.in_prose(h.end)) for h in found]
    places = _ranges(whole.prose.mapped, ranges)
    return [replace(highlight, start=start, end=end) for highlight, (start, end) in zip(found, places, strict=True)]
