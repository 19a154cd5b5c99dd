"""Training the probe. The model's network and one for each fold, which does not see it, learn side by side."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch.nn import functional

from ...networks.trace import Window
from ...signals.gated import Weights
from ...signals.probe import Probe
from ...system.progress import chunked, progress
from ...system.threads import in_threads
from ..rows import Rows
from . import Fitted, Setup
from .gated import PADDING, Gated, means

_LAYERS, _EPOCHS, _FEWEST_STEPS, _BATCH, _RATE = 1, 2, 100, 64, 3e-3
_WINDOWS_FOR_SCALE, _WINDOWS_OF_A_LANGUAGE = 500, 150


class _Inputs:
    """One LM's standardised states, less the directions in which the languages' `samples` differ.

    What a network learns from them then holds in each language.
    """

    def __init__(self, lm: str, samples: Sequence[Sequence[Window]]) -> None:
        by_language = [torch.from_numpy(np.vstack([window.traces[lm].floats() for window in own])) for own in samples]
        states, centres = torch.cat(by_language), torch.stack([own.mean(0) for own in by_language])
        self.lm, self.mean, self.scale = lm, states.mean(0), states.std(0).clamp(min=1e-3)
        self.languages = torch.linalg.qr(((centres[1:] - centres[0]) / self.scale).T)[0]

    def __call__(self, windows: Sequence[Window], dtype: torch.dtype) -> tuple[torch.Tensor, list[int]]:
        states = [window.traces[self.lm].states for window in windows]
        lengths = list(map(len, states))
        padding = np.zeros((-sum(lengths) % PADDING, *states[0].shape[1:]), states[0].dtype)
        x = torch.from_numpy(np.concatenate([*states, padding])).flatten(1).float().sub_(self.mean).div_(self.scale)
        return x.addmm_(x @ self.languages, self.languages.T, alpha=-1).to(dtype), lengths

    def absorbed(self, own: Weights) -> Weights:
        """The same network for states as they come. Its largest matrix is rounded to 16 bits."""
        axes = self.languages.numpy()
        matrix = ((own["input"] - axes @ (axes.T @ own["input"])) / self.scale.numpy()[:, None]).astype(np.float16)
        shift, linear = own["shift"] - self.mean.numpy() @ matrix, np.zeros((2, len(matrix), len(own["bias"])), "f")
        return own | {"input": matrix.astype(np.float32), "shift": shift, "linear": linear}


def _pairs(rows: Rows, rng: np.random.Generator) -> np.ndarray:
    """Shuffled pairs of rows that share a source, a kind and a fold. A row left over pairs with itself."""
    group = np.unique(np.column_stack([rows.source, rows.kind, rows.fold]), return_inverse=True, axis=0)[1]
    members = (rng.permutation(np.flatnonzero(group == number)) for number in range(group.max() + 1))
    return rng.permutation(
        np.vstack([np.append(own, own[-1])[: (len(own) + 1) // 2 * 2].reshape(-1, 2) for own in members])
    )


def fit(rows: Rows, setup: Setup) -> Fitted:
    """The states are streamed from the cache, so they need not fit in memory.

    The loss is on each window's mean, and on each pair's. Longer means teach what holds for whole texts.
    """
    rows, reader, rng = rows.by_window(), setup.context.reader, np.random.default_rng(setup.seed)
    (kinds, classes), splits = rows.classes(in_every_fit=True), {-1: np.ones(len(rows), bool), **dict(rows.splits())}
    windows, weights = (
        np.fromiter((own.windows[0] for own in rows.excerpts), object),
        torch.zeros(len(splits), len(rows)),
    )
    for own, used in zip(weights, splits.values(), strict=True):
        own[used] = torch.from_numpy(rows[used].weights()).float()
    samples, groups = [], [*rows.languages().values()] or [splits[-1]]
    for mask in groups:  # the classes weigh the same in each
        size, share = max(_WINDOWS_FOR_SCALE // len(groups), _WINDOWS_OF_A_LANGUAGE), rows[mask].weights()
        samples.append(reader.with_states(rng.choice(windows[mask], size, p=share / share.sum())))
    inputs = [_Inputs(label, samples) for label in sorted(lm.label for lm in reader.lms if lm.layers)]
    epochs = max(_EPOCHS, math.ceil(_FEWEST_STEPS * _BATCH / len(rows)))
    batches = [batch for _ in range(epochs) for batch in chunked(_pairs(rows, rng).ravel().tolist(), _BATCH)]
    torch.manual_seed(setup.seed)
    network = partial(Gated, layers=_LAYERS, kinds=len(kinds), rate=_RATE, steps=len(batches), hardware=reader.hardware)
    networks = [[network(len(own.mean)) for own in inputs] for _ in splits]

    def step(batch: list[int], read: list[tuple[torch.Tensor, list[int]]], split: int) -> None:
        logits = sum(means(own(x, lengths), lengths) for own, (x, lengths) in zip(networks[split], read, strict=True))
        alone = functional.pad(torch.as_tensor(logits), (1, 0))
        both = torch.stack([alone, alone.unflatten(0, (-1, 2)).mean(1).repeat_interleave(2, 0)])
        (-both.log_softmax(2)[:, range(len(batch)), classes[batch]] * weights[split, batch]).mean().backward()
        for own in networks[split]:
            own.learn()

    with progress("Training the probe", len(batches)) as advance:
        for batch in batches:
            read = reader.with_states(windows[batch])
            in_threads(partial(step, batch, [own(read, reader.hardware.dtype) for own in inputs]), range(len(splits)))
            advance(1)

    whole, *by_fold = (
        Probe(kinds, {x.lm: x.absorbed(network.weights()) for x, network in zip(inputs, own, strict=True)})
        for own in networks
    )
    return Fitted(whole, dict(zip([*splits][1:], by_fold, strict=True)))
