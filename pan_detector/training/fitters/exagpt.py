"""Building ExaGPT's datastore, and choosing α by the AUROC of P_overall on left-out folds.

A span's vector is its principal components and, by `probe_share`, a weighted sum of its tokens' logits under the probe.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import block_diag
from sklearn.linear_model import Ridge

from ...exagpt.build import build
from ...exagpt.datastore import StoredText
from ...exagpt.units import Units
from ...exagpt.vectors import Projection, all_spans, principal_components, rotation, span_sums
from ...networks.reader import Reader
from ...networks.trace import Window
from ...signals.exagpt import ExaGpt, unit_logits, units_of
from ...signals.probe import Probe
from ...system.progress import chunked, progress
from ..rows import Rows
from . import Fitted, Setup

ALPHAS = [step / 8 for step in range(9)]
_SPANS_FOR_PROJECTION, _PIECES_FOR_PROJECTION = 20_000, 1000
_PIECES_FOR_ALPHA = 1000
_AS_GOOD = 0.02  # of the AUROC; among such values of α the highest is taken, whose spans are longest
_FEWEST_SPANS_OF_A_PIECE = 20  # in a sampled store


def _read(pieces: Sequence[Window], units: Units, reader: Reader) -> Iterator[Window]:
    return (own for chunk in chunked(pieces, 64) for own in (reader.with_states(chunk) if units.needs else chunk))


def _sampled_means(vectors: Sequence[np.ndarray], max_length: int, rng: np.random.Generator) -> np.ndarray:
    found = []
    for own in vectors:
        starts, lengths = all_spans(len(own), max_length)
        chosen = rng.permutation(len(starts))[: _SPANS_FOR_PROJECTION // len(vectors)]
        found.append(span_sums(own, starts[chosen], lengths[chosen]) / lengths[chosen, None].astype(np.float32))
    return np.vstack(found)


def _stored(rows: Rows, units: Units, setup: Setup) -> tuple[Rows, list[Window], list[StoredText]]:
    """A row for each piece. A store without quotes prefers pieces whose words it can fetch later."""
    found = [units.pieces(excerpt.windows) for excerpt in rows.excerpts]
    rows, pieces = rows[np.arange(len(rows)).repeat(list(map(len, found)))], [piece for own in found for piece in own]
    starts = np.array([text.text.find(piece.text) for text, piece in zip(rows.texts, pieces, strict=True)])
    is_quotable = (starts >= 0) & np.array([text.quotable for text in rows.texts])
    is_enough = all(len(set(rows.y[is_quotable & used])) == 2 for _, used in rows.splits())
    chosen = np.flatnonzero(is_quotable | setup.quotes | (not is_enough))
    if most := setup.context.spans.max_spans:
        chosen = chosen[: max(most // _FEWEST_SPANS_OF_A_PIECE, _PIECES_FOR_PROJECTION)]
    texts = [
        StoredText(t.id, t.label, t.source, t.model, pieces[i].text if setup.quotes else None, int(starts[i]))
        for i, t in zip(chosen, rows.texts[chosen], strict=True)
    ]
    return rows[chosen], [pieces[i] for i in chosen], texts


def fit(rows: Rows, setup: Setup) -> Fitted:
    settings, reader, rng = setup.context.spans, setup.context.reader, np.random.default_rng(setup.seed)
    units, gpu = units_of(setup.context), reader.hardware.gpu
    fitted = setup.fitted.get("probe") if settings.probe_share and units.needs else None
    known = [(None, fitted.signal), *fitted.by_fold.items()] if fitted else []
    probes = {fold: probe for fold, probe in known if isinstance(probe, Probe)}
    stored, pieces, texts = _stored(rows, units, setup)
    groups = stored.language if len(rows.languages()) > 1 else stored.genre  # in which the classes are balanced
    sample = _read([pieces[i] for i in rng.permutation(len(pieces))[:_PIECES_FOR_PROJECTION]], units, reader)
    spans = _sampled_means(list(map(units.vectors, sample)), settings.max_length, rng)
    scale = np.maximum(spans.std(0), 1e-6) if probes else np.ones_like(spans[0])
    width = max(min(settings.dimensions, spans.shape[1]) - bool(probes), 1)
    axes = principal_components((spans - spans.mean(0)) / scale, width) / scale[:, None]
    components = Projection(spans.mean(0), axes.astype(np.float32))
    vectors, logits = [], []
    with progress("Embedding spans", len(pieces)) as advance:
        for piece in _read(pieces, units, reader):
            vectors.append(components(units.vectors(piece)))
            logits.append({fold: unit_logits(piece, units, probe) for fold, probe in probes.items()})
            advance(1)

    def signal(fold: int | None, used: np.ndarray) -> ExaGpt:
        mean, matrix, own = components.mean, components.matrix, [vectors[i] for i in used]
        if probes:
            x = np.array([logits[i][fold].mean(0) for i in used])
            centre, odds, taught = x.mean(0), settings.probe_share / (1 - settings.probe_share), stored[used]
            if set(stored.kind) != set(rows.kind):  # its own texts would show the way to their kinds alone
                taught = rows[(np.arange(len(rows)) < _PIECES_FOR_ALPHA) & (rows.fold != fold)]
                firsts = _read([excerpt.windows[0] for excerpt in taught.excerpts], units, reader)
                x = np.array([unit_logits(piece, units, probes[fold]).mean(0) for piece in firsts])
            direction = Ridge(len(x)).fit(x, taught.y, taught.weights()).coef_[:, None]
            scores = [(logits[i][fold] - centre) @ direction for i in used]
            spread = _sampled_means(scores[:_PIECES_FOR_PROJECTION], settings.max_length, rng).var()
            factor = np.sqrt(odds * components(spans).var(0).sum() / max(spread, 1e-12))
            mean, matrix = np.append(mean, centre), block_diag(matrix, factor * direction)
            own = [np.hstack([x, factor * score], dtype=np.float32) for x, score in zip(own, scores, strict=True)]
        turn = rotation(matrix.shape[1], setup.seed)
        projection, genres = Projection(mean, (matrix @ turn).astype(np.float32)), groups[used].tolist()
        store = build([texts[i] for i in used], genres, [x @ turn for x in own], projection, settings, setup.seed, gpu)
        return ExaGpt(store, units, probes.get(fold), gpu)

    by_fold = {fold: signal(fold, np.flatnonzero(stored.fold != fold)) for fold, _ in rows.splits()}
    tried = rows[np.arange(len(rows)) < _PIECES_FOR_ALPHA]
    p = np.zeros((len(tried), len(ALPHAS)))
    for fold in np.unique(tried.fold):
        firsts = [units.pieces(excerpt.windows)[0] for excerpt in tried.excerpts[tried.fold == fold]]
        matches = by_fold[fold].match(list(_read(firsts, units, reader)))
        p[tried.fold == fold] = [list(map(own.p_overall, ALPHAS)) for own in matches]
    aurocs = {alpha: tried.auroc(column) for alpha, column in zip(ALPHAS, p.T, strict=True)}
    alpha = max(alpha for alpha in ALPHAS if aurocs[alpha] >= max(aurocs.values()) - _AS_GOOD)

    def tuned(own: ExaGpt) -> ExaGpt:
        return ExaGpt(replace(own.store, alpha=alpha), units, own.probe, gpu)

    whole = tuned(signal(None, np.arange(len(stored))))
    return Fitted(whole, {fold: tuned(own) for fold, own in by_fold.items()}, {"auroc_by_alpha": aurocs})
