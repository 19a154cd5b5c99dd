"""Training the probe. The model's network and one for each fold, which does not see it, learn side by side."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from ...networks.trace import Window
from ...signals.probe import Mlp, Probe
from ...signals.token_classes import is_grammar
from ...system.progress import chunked, progress
from ..rows import Rows
from . import Fitted, Setup

_UNITS, _DROPOUT = 64, 0.2
_EPOCHS, _FEWEST_STEPS, _BATCH, _RATE, _DECAY = 3, 200, 32, 3e-3, 0.05
_WINDOWS_FOR_SCALE, _WINDOWS_OF_A_LANGUAGE = 500, 150


class _Networks(nn.Module):
    """One LM's networks for all the folds, side by side. They take standardised states.

    They are blind to the directions in which the languages' `samples` differ, so that what they learn holds in each.
    """

    def __init__(self, lm: str, samples: Sequence[Sequence[Window]], folds: int, kinds: int) -> None:
        super().__init__()
        by_language = [torch.from_numpy(np.vstack([window.traces[lm].floats() for window in own])) for own in samples]
        states, means = torch.cat(by_language), torch.stack([own.mean(0) for own in by_language])
        self.lm, self.mean, self.scale = lm, nn.Buffer(states.mean(0)), nn.Buffer(states.std(0).clamp(min=1e-3))
        self.languages = nn.Buffer(torch.linalg.qr(((means[1:] - means[0]) / self.scale).T)[0])
        self.hidden = nn.Linear(states.shape[1], folds * _UNITS)
        self.grammar = nn.Parameter(torch.zeros(folds * _UNITS))
        self.output = nn.Parameter(torch.randn(folds, _UNITS, kinds) * 0.02)

    def _weights(self) -> torch.Tensor:
        return self.hidden.weight - self.hidden.weight @ self.languages @ self.languages.T

    def forward(self, windows: Sequence[Window]) -> torch.Tensor:
        """[windows, folds, kinds]: the mean of the tokens' logits."""
        traces, device = [window.traces[self.lm] for window in windows], self.mean.device
        states = torch.from_numpy(np.concatenate([trace.states for trace in traces])).flatten(1).to(device).float()
        grammar = torch.from_numpy(np.concatenate([is_grammar(window, self.lm) for window in windows])).to(device)
        means = torch.block_diag(*(torch.full((1, len(trace)), 1 / len(trace)) for trace in traces)).to(device)
        hidden = nn.functional.linear(states.sub_(self.mean).div_(self.scale), self._weights(), self.hidden.bias)
        pooled = means @ (hidden + grammar[:, None] * self.grammar.to(hidden.dtype)).relu()
        pooled = nn.functional.dropout(pooled, _DROPOUT).unflatten(1, (-1, _UNITS))
        return torch.einsum("wfu,fuk->wfk", pooled, self.output).float()

    @torch.no_grad()
    def mlp(self, fold: int) -> Mlp:
        """For states as they come. Its weights are rounded to 16 bits."""
        units = slice(fold * _UNITS, (fold + 1) * _UNITS)
        weights = (self._weights()[units] / self.scale).T.half().float()
        bias, output = self.hidden.bias[units] - self.mean @ weights, self.output[fold]
        return Mlp(*(x.detach().contiguous().cpu().numpy() for x in (weights, self.grammar[units], bias, output)))


def fit(rows: Rows, setup: Setup) -> Fitted:
    """The states are streamed from the cache, so they need not fit in memory."""
    rows, reader, rng = rows.by_window(), setup.context.reader, np.random.default_rng(setup.seed)
    (kinds, classes), device = rows.classes(in_every_fit=True), reader.hardware.device
    splits = {-1: np.ones(len(rows), bool), **dict(rows.splits())}
    windows = np.fromiter((excerpt.windows[0] for excerpt in rows.excerpts), object)
    weights = np.zeros((len(rows), len(splits)), np.float32)
    for column, used in enumerate(splits.values()):
        weights[used, column] = rows[used].weights()
    torch.manual_seed(setup.seed)
    samples, groups = [], [*rows.languages().values()] or [splits[-1]]
    for own in groups:  # the classes weigh the same in each
        size, share = max(_WINDOWS_FOR_SCALE // len(groups), _WINDOWS_OF_A_LANGUAGE), rows[own].weights()
        samples.append(reader.with_states(rng.choice(windows[own], size, p=share / share.sum())))
    labels = sorted(lm.label for lm in reader.lms if lm.layers)
    networks = {lm: _Networks(lm, samples, len(splits), len(kinds)).to(device) for lm in labels}
    bias = torch.zeros(len(splits), len(kinds), device=device, requires_grad=True)
    epochs = max(_EPOCHS, math.ceil(_FEWEST_STEPS * _BATCH / len(rows)))
    batches = [batch for _ in range(epochs) for batch in chunked(rng.permutation(len(rows)).tolist(), _BATCH)]
    parameters = [bias, *nn.ModuleList(networks.values()).parameters()]
    optimiser = torch.optim.AdamW(parameters, _RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    with progress("Training the probe", len(batches)) as advance:
        for batch in batches:
            read = reader.with_states(windows[batch])
            with torch.autocast(device.type, torch.bfloat16, enabled=reader.hardware.precision == "bf16"):
                logits = sum((network(read) for network in networks.values()), bias)
            log_p = nn.functional.pad(logits, (1, 0)).log_softmax(2)[range(len(batch)), :, classes[batch]]
            (-log_p * torch.from_numpy(weights[batch]).to(device)).mean().backward()
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            advance(1)

    whole, *by_fold = (
        Probe(kinds, {lm: network.mlp(i) for lm, network in networks.items()}, bias[i].detach().cpu().numpy())
        for i in range(len(splits))
    )
    return Fitted(whole, dict(zip([*splits][1:], by_fold, strict=True)))
