"""Span vectors from token vectors: a projection, then differences of prefix sums."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


def all_spans(tokens: int, max_length: int) -> tuple[np.ndarray, np.ndarray]:
    """The start and length of every span."""
    starts, extra = np.nonzero(np.arange(tokens)[:, None] + np.arange(max_length) < tokens)
    return starts, extra + 1


def prefix_sums(tokens: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(tokens) + 1, tokens.shape[1]), np.float32)
    np.cumsum(tokens, axis=0, out=sums[1:])
    return sums


def span_sums(tokens: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    sums = prefix_sums(tokens)
    return np.asarray(sums[starts + lengths] - sums[starts])


def inverse_norms(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(1 / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-12))


def span_vectors(tokens: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Unit vectors, so that an inner product is a cosine."""
    vectors = span_sums(tokens, starts, lengths)
    vectors *= inverse_norms(vectors)[:, None]
    return vectors


@dataclass(frozen=True)
class Projection:
    """Centring and principal components. Both commute with a mean, so they are applied to tokens."""

    mean: np.ndarray
    matrix: np.ndarray

    @classmethod
    def fit(cls, texts: Sequence[np.ndarray], dimensions: int, max_length: int, rng: np.random.Generator) -> Projection:
        sample = []
        for tokens in texts:
            starts, lengths = all_spans(len(tokens), max_length)
            chosen = rng.permutation(len(starts))[:100]
            sample.append(span_sums(tokens, starts[chosen], lengths[chosen]) / lengths[chosen, None].astype(np.float32))
        spans = np.concatenate(sample)
        mean = spans.mean(0)
        spans -= mean
        components = np.linalg.eigh((spans.T @ spans).astype(np.float64))[1][:, -dimensions:]
        # A rotation keeps every cosine, and spreads the variance evenly over the product quantiser's parts.
        rotation = np.linalg.qr(rng.standard_normal((components.shape[1],) * 2))[0]
        return cls(mean, np.ascontiguousarray(components @ rotation, np.float32))

    def __call__(self, tokens: np.ndarray) -> np.ndarray:
        return np.asarray((tokens - self.mean) @ self.matrix)
