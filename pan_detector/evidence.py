"""The evidence behind one score, in the user's own characters."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from .baselines import dna_gpt
from .corpora.local import corpus_texts
from .exagpt.datastore import Datastore
from .exagpt.encoder import Tokens
from .exagpt.ids import unpack
from .reader import FEWEST_WORDS, Reader
from .results import Explanation, Highlight, Neighbour, Score, Span, Token
from .scorer import Scorer
from .text.labelled import MACHINE
from .text.mapped import Mapped
from .text.normalise import Normalised
from .text.words import count_words

_SURROUNDING_WORDS = 6
_CLEARLY_HUMAN = 0.2
NO_QUOTES = "The neighbours' words are not on this machine. Run `pan-detector corpus DIR` once to see them."


def _ranges(mapped: Mapped, ranges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """In the original. Where one character became several (… or ﬁ), it belongs to the first range."""
    found, done = [], 0
    for first, last in ranges:
        start, end = mapped.origin(first, last) if last > first else (done, done)
        found.append((max(start, done), max(end, done)))
        done = found[-1][1]
    return found


def _passages(store: Datastore, ids: np.ndarray, reader: Reader) -> dict[int, str]:
    """The texts that the spans point into, as far as the store or the local corpus has them."""
    wanted = {int(i): store.passages[i] for i in np.unique(unpack(ids[ids >= 0])[0])}
    absent = {passage.digest for passage in wanted.values() if passage.text is None}
    found = {name: reader.normalised(text).text for name, text in corpus_texts(absent).items()} if absent else {}
    texts = {i: passage.text or found.get(passage.digest) for i, passage in wanted.items()}
    return {i: text for i, text in texts.items() if text}


def _spans(scorer: Scorer, mapped: Mapped) -> list[Span]:
    store, reader = scorer.bundle.datastore, scorer.reader
    if store is None:
        return []
    matches, own = scorer.measurer.matches(mapped.text), reader.encoder.tokenize(mapped.text)
    chosen = matches.segmentation(scorer.bundle.manifest.alpha)
    places = _ranges(mapped, [own.characters(matches.starts[i], matches.lengths[i]) for i in chosen])
    passages: Mapping[int, str] = _passages(store, matches.ids[chosen], reader)

    @cache
    def tokens(owner: int) -> Tokens:
        return reader.encoder.tokenize(passages.get(owner, ""))

    def neighbour(span_id: np.ndarray, similarity: float) -> Neighbour:
        owner, first, length = map(int, unpack(span_id))
        text = before = after = None
        if first + length <= len(tokens(owner).ids):
            whole, (start, end) = passages[owner], tokens(owner).characters(first, length)
            before = " ".join(whole[:start].split(" ")[-_SURROUNDING_WORDS - 1 :])
            text, after = whole[start:end], " ".join(whole[end:].split(" ")[: _SURROUNDING_WORDS + 1])
        passage = store.passages[owner]
        return Neighbour(
            label="machine" if passage.label == MACHINE else "human",
            similarity=round(float(similarity), 4),
            source=passage.source,
            model=passage.model,
            text=text,
            before=before,
            after=after,
        )

    return [
        Span(
            start=start,
            end=end,
            p=float(matches.p[i]),
            r=float(matches.r[i]),
            neighbours=[neighbour(*n) for n in zip(matches.ids[i], matches.similarities[i], strict=True) if n[0] >= 0],
        )
        for i, (start, end) in zip(chosen, places, strict=True)
    ]


def _tokens(mapped: Mapped, reader: Reader) -> list[Token]:
    """Ranks under the first LM. A long text is read in pieces, each without the ones before it."""
    tracer, text = reader.ensemble.tracer(0), mapped.text
    ranges: list[tuple[int, int]] = []
    ranks, done = [], 0
    while text[done:].strip():
        trace = tracer.trace([text[done : done + 16 * tracer.max_tokens]])[0][0]
        ends = [done + int(end) for end in trace.ends]
        ranges += zip([done, *ends], ends, strict=False)
        ranks += list(trace["rank"])
        done = max(ends[-1], done + 1)
    places = zip(_ranges(mapped, ranges), ranks, strict=True)
    return [Token(start=start, end=end, rank=int(rank)) for (start, end), rank in places if end > start]


def _highlights(scorer: Scorer, method: str, opening: str, mapped: Mapped) -> list[Highlight]:
    if method == "dna-gpt":
        found = dna_gpt.highlights(opening, scorer.reader.ensemble)
    else:
        found = scorer.measurer.roberta.highlights(opening) if method == "roberta" else []
    places = _ranges(mapped, [(min(h.start, len(mapped.text)), min(h.end, len(mapped.text))) for h in found])
    return [replace(highlight, start=start, end=end) for highlight, (start, end) in zip(found, places, strict=True)]


def _notices(scorer: Scorer, score: Score, whole: Normalised) -> Iterator[str]:
    yield from score.warnings
    if not score.words_read:
        yield f"A text of fewer than {FEWEST_WORDS} words gets no score."
    elif score.words_read < score.words:
        yield f"The first {score.words_read} words settled the probability; --thorough reads on."
    elif count_words(whole.text) > score.words:
        yield f"The probability comes from the first {score.words} words. The spans cover the whole text."
    if whole.disguises:
        yield "Hidden or look-alike characters were undone before scoring. They count for neither side."
    if scorer.bundle.manifest.stale_thresholds:
        yield "Texts were added to the datastore after the thresholds were set, so the verdict's error rate is unknown."
    if scorer.bundle.datastore is None:
        yield "This model was trained without the exagpt signal, so it has no spans to show."


def explain(scorer: Scorer, method: str, text: str, with_ranks: bool) -> Explanation:
    reader, classifier = scorer.reader, scorer.classifiers[method]
    score, whole = scorer.score([text])[0][method], reader.whole(text)
    spans = _spans(scorer, whole.mapped)
    p_overall = float(np.mean([span.p for span in spans])) if spans else 0.5
    threshold = classifier.head.threshold(0.01, score.words, scorer.thorough)
    is_machine = score.p_machine > max(threshold, 0.5)
    verdict = "machine" if is_machine else "human" if score.p_machine < min(_CLEARLY_HUMAN, threshold) else "unsure"
    notices = list(_notices(scorer, score, whole))
    if verdict == ("human" if p_overall > 0.5 else "machine") and p_overall != 0.5:
        notices.append(f"The spans disagree with the verdict: their mean is {p_overall:.2f}. Other signals decided it.")
    if any(neighbour.text is None for span in spans for neighbour in span.neighbours):
        notices.append(NO_QUOTES)
    opening = reader.opening(text)[0]
    basis = scorer.bases([opening])[0][method] if score.words_read else None
    return Explanation(
        text=text,
        method=method,
        p_machine=score.p_machine,
        p_overall=p_overall,
        verdict=verdict,
        threshold=threshold,
        contributions=classifier.contributions(basis.features, basis.words) if basis else {},
        spans=spans,
        tokens=_tokens(whole.mapped, reader) if with_ranks or method == "gltr" else [],
        highlights=_highlights(scorer, method, opening, whole.mapped) if basis else [],
        disguises=whole.disguises,
        notices=notices,
    )
