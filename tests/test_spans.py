"""Span search and segmentation against brute force, on random token vectors."""

from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path

import faiss
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pan_detector.exagpt.build import balanced_spans, build, extended
from pan_detector.exagpt.datastore import Datastore, StoredText
from pan_detector.exagpt.ids import unpack
from pan_detector.exagpt.segment import segment
from pan_detector.exagpt.settings import SpanSettings
from pan_detector.exagpt.vectors import Projection, all_spans
from pan_detector.files.checksums import checksums
from pan_detector.files.folder import Folder

WIDTH, LONGEST = 16, 5
SAME = Projection(np.zeros(WIDTH, np.float32), np.eye(WIDTH, dtype=np.float32))


def random_texts(count, tokens, seed=0):
    return list(np.random.default_rng(seed).standard_normal((count, tokens, WIDTH), np.float32))


def passages(labels):
    return [StoredText(str(i), label, "source", "model", f"text {i}") for i, label in enumerate(labels)]


def store_of(texts, **options):
    settings = SpanSettings(**{"max_length": LONGEST, "dimensions": WIDTH, "max_spans": None, **options})
    return build(passages([0, 1] * (len(texts) // 2)), ["genre"] * len(texts), texts, SAME, settings, 0)


def unit_spans(tokens):
    places = [(i, n) for i in range(len(tokens)) for n in range(1, LONGEST + 1) if i + n <= len(tokens)]
    means = np.array([tokens[i : i + n].mean(0) for i, n in places])
    return places, means / np.linalg.norm(means, axis=1, keepdims=True)


def brute_force(query, texts, one_per_passage):
    """For each span of the query: its ten neighbours as (similarity, text, start, length)."""
    stored, found = [unit_spans(text) for text in texts], []
    for vector in unit_spans(query)[1]:
        by_text = [[(s, t, *p) for p, s in zip(ps, v @ vector, strict=True)] for t, (ps, v) in enumerate(stored)]
        pool = [max(own) for own in by_text] if one_per_passage else [span for own in by_text for span in own]
        found.append(sorted(pool, reverse=True)[:10])
    return np.array(found)


@pytest.mark.parametrize("one_per_passage", [False, True])
@pytest.mark.parametrize("options", [{"index": "exact"}, {"candidates": 800}, {"candidates": 800, "rerank": True}])
def test_search_matches_brute_force(options, one_per_passage):
    texts, (query,) = random_texts(16, 12), random_texts(1, 9, seed=1)
    matches = store_of(texts, one_per_passage=one_per_passage, **options).match(query)
    expected = brute_force(query, texts, one_per_passage)
    np.testing.assert_allclose(matches.similarities, expected[..., 0], atol=1e-4)
    np.testing.assert_array_equal(np.stack(unpack(matches.ids), 2), expected[..., 1:])
    np.testing.assert_allclose(matches.p, (expected[..., 1] % 2).mean(1))
    np.testing.assert_allclose(matches.r, expected[..., 0].mean(1), atol=1e-4)


@pytest.mark.parametrize("index", ["fast-scan", "ivf-pq"])
def test_a_compressed_index_reranked_finds_the_exact_neighbours(index, tmp_path):
    texts, (query,) = random_texts(60, 80), random_texts(1, 20, seed=1)
    exact = store_of(texts, index="exact").match(query)
    built = store_of(texts, index=index, rerank=True, candidates=200, probes=128)
    built.save(tmp_path)
    store = Datastore.load(Folder(tmp_path, checksums(tmp_path)), built.settings)
    assert faiss.try_extract_index_ivf(store.index) is not None
    assert np.mean([np.isin(*rows) for rows in zip(exact.ids, store.match(query).ids, strict=True)]) > 0.9
    if (maps := Path("/proc/self/maps")).exists():
        assert all(str(tmp_path / name) in maps.read_text() for name in ("token-sums.npy", "spans.faiss"))
    grown = extended(store, passages([1]), [query], 0).match(query)
    assert (unpack(grown.ids[:, 0])[0] == 60).all()
    np.testing.assert_allclose(grown.similarities[:, 0], 1, atol=1e-4)


@pytest.mark.skipif(not faiss.get_num_gpus(), reason="no GPU, or no faiss-gpu")
def test_the_gpu_finds_what_the_cpu_finds():
    store, (query,) = store_of(random_texts(60, 80), index="ivf-pq"), random_texts(1, 20, seed=1)
    assert (store.on(0).match(query).ids == store.match(query).ids).mean() > 0.9


def test_a_long_text_is_searched_in_parts(monkeypatch):
    store, (query,) = store_of(random_texts(16, 12), index="exact"), random_texts(1, 40, seed=1)
    whole = store.match(query)
    monkeypatch.setattr("pan_detector.exagpt.datastore._TOKENS_AT_ONCE", 7)
    np.testing.assert_array_equal(store.match(query).ids, whole.ids)


@pytest.mark.parametrize("index", ["exact", "fast-scan"])
def test_missing_neighbours_never_vote(index):
    (query,) = random_texts(1, 6, seed=1)
    too_small = store_of(random_texts(2, 2), index=index).match(query)
    assert (too_small.ids == -1).all()
    assert too_small.p_overall(0.5) == 0.5
    # -1 would index the last passage, a machine's.
    two_passages = store_of(random_texts(2, 4), index=index).match(query)
    assert ((two_passages.ids >= 0).sum(1) == 2).all()
    assert (two_passages.p == 0.5).all()


def test_votes_stay_balanced_when_one_class_is_added():
    store, queries = store_of(random_texts(40, 20), index="exact"), random_texts(10, 20, seed=1)
    grown = extended(store, passages([1] * 40), random_texts(40, 20, seed=2), 0)
    unweighted = replace(grown, counts=store.counts)
    assert np.mean([grown.match(query).p for query in queries]) == pytest.approx(0.5, abs=0.06)
    assert np.mean([unweighted.match(query).p for query in queries]) > 0.7


@given(st.lists(st.tuples(st.integers(0, 1), st.sampled_from("ab"), st.integers(1, 40)), max_size=12), st.booleans())
def test_each_source_and_length_is_balanced(texts, is_capped):
    texts += [(label, source, 9) for label, source in product((0, 1), "ab")]
    labels, sources, sizes = map(np.array, zip(*texts, strict=True))
    settings = SpanSettings(max_length=LONGEST, max_spans=100 if is_capped else None)
    ids, _ = balanced_spans(labels.tolist(), sources.tolist(), sizes, settings, np.random.default_rng(0))
    owners, starts, lengths = unpack(ids)
    assert 0 < len(set(ids)) == len(ids) <= (settings.max_spans or np.inf)
    assert (starts + lengths <= sizes[owners]).all()
    for source, length in product("ab", range(1, LONGEST + 1)):
        cell = labels[owners][(sources[owners] == source) & (lengths == length)]
        assert 2 * cell.sum() == len(cell)


@given(st.integers(1, 9), st.integers(1, 4), st.integers(0, 1000))
def test_segmentation_has_the_best_mean_of_all_tilings(tokens, longest, seed):
    starts, lengths = all_spans(tokens, longest)
    scores = np.random.default_rng(seed).standard_normal(len(starts))
    score = dict(zip(zip(starts, starts + lengths, strict=True), scores, strict=True))
    cuts = ([0, *(np.flatnonzero(mask) + 1), tokens] for mask in product((0, 1), repeat=tokens - 1))
    tilings = [spans for spans in (list(pairwise(own)) for own in cuts) if all(span in score for span in spans)]
    chosen = segment(starts, lengths, scores)
    assert [*starts[chosen], tokens] == [0, *(starts + lengths)[chosen]]
    assert scores[chosen].mean() == pytest.approx(max(np.mean([score[span] for span in spans]) for spans in tilings))
