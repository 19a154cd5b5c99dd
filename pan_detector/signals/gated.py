"""Gated convolutions from a vector for each token to its logits. The probe and the student both end in them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

# `convolutions` [layers, 2, 3 * width, width] with their `biases`, `output` [width, kinds] and `bias` [kinds].
Weights = dict[str, np.ndarray]


def neighbours(lengths: Sequence[int], layers: int) -> np.ndarray:
    """[layers, tokens, 3] for windows laid end to end. The reach doubles by layer, and stops at a window's edges."""
    ends = np.cumsum(lengths).repeat(lengths)[:, None]
    places = np.arange(len(ends))[:, None] + 2 ** np.arange(layers)[:, None, None] * np.array([-1, 0, 1])
    return np.asarray(places.clip(ends - np.repeat(lengths, lengths)[:, None], ends - 1))


def token_logits(x: np.ndarray, lengths: Sequence[int], own: Weights, product: Callable[..., Any] = np.matmul) -> Any:
    """`x` is overwritten."""
    places = neighbours(lengths, len(own["biases"]))
    for near, convolution, bias in zip(places, own["convolutions"], own["biases"], strict=True):
        value, gate = product(x.take(near, 0).reshape(len(x), -1), convolution) + bias
        x += value * np.maximum(gate, 0, out=gate)
    return product(x, own["output"]) + own["bias"]
