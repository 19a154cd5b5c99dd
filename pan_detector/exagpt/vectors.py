"""Span vectors from token vectors: a projection, then differences of prefix sums."""

from dataclasses import dataclass

import numpy as np
import torch


def product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Through torch, which keeps to a worker's one core. NumPy's threads would fight the other workers."""
    return (torch.from_numpy(left) @ torch.from_numpy(np.require(right, left.dtype, "W"))).numpy()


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


def principal_components(centred: np.ndarray, count: int) -> np.ndarray:
    return np.asarray(np.linalg.eigh((centred.T @ centred).astype(np.float64))[1][:, -count:])


def rotation(width: int, seed: int) -> np.ndarray:
    """It keeps every cosine, and spreads the variance evenly over the product quantiser's parts."""
    return np.linalg.qr(np.random.default_rng(seed).standard_normal((width, width)))[0].astype(np.float32)


@dataclass(frozen=True)
class Projection:
    """Centring and a linear map. Both commute with a mean, so they are applied to tokens."""

    mean: np.ndarray
    matrix: np.ndarray

    def __call__(self, tokens: np.ndarray) -> np.ndarray:
        return product(tokens - self.mean, self.matrix)
