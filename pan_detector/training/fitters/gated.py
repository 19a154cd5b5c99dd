"""The network of signals/gated.py in torch, and how it learns."""

from collections.abc import Sequence
from functools import partial
from typing import Any, cast

import numpy as np
import torch
from torch import nn

from ...networks.hardware import Hardware
from ...signals.gated import Weights, neighbours

PADDING = 256  # tokens come in multiples of this, because oneDNN compiles its products anew for each shape
_WIDTH, _DECAY, _MOMENTUM = 64, 0.05, 0.9


def _orthogonalised(x: torch.Tensor) -> torch.Tensor:
    """Newton-Schulz steps bring the singular values near 1, as in Muon (Jordan et al. 2024)."""
    x = x / (x.norm() + 1e-7)
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


class Gated(nn.Module):
    """Its rate falls to nothing over `steps` calls of `learn`. Muon fits its matrices far sooner than AdamW does."""

    def __init__(self, inputs: int, layers: int, kinds: int, rate: float, steps: int, hardware: Hardware) -> None:
        super().__init__()
        self.input, self.output = nn.Linear(inputs, _WIDTH), nn.Linear(_WIDTH, kinds)
        self.convolutions: Any = nn.ModuleList(nn.Linear(3 * _WIDTH, 2 * _WIDTH) for _ in range(layers))
        self.to(hardware.device)
        self.autocast = partial(torch.autocast, hardware.device.type, torch.bfloat16, hardware.precision == "bf16")
        self.momenta = {own.weight: torch.zeros_like(own.weight) for own in (self.input, *self.convolutions)}
        self.adam = torch.optim.AdamW([own for own in self.parameters() if own not in self.momenta], fused=True)
        self.rates = iter(np.linspace(rate, 0, steps, endpoint=False).tolist())

    def forward(self, x: torch.Tensor, lengths: Sequence[int]) -> Any:
        """[tokens, kinds], without the padding that follows the windows in `x`."""
        places = neighbours([*lengths, len(x) - sum(lengths)], len(self.convolutions))
        with self.autocast():
            x = self.input(x.to(self.input.weight.device))
            for near, convolution in zip(torch.from_numpy(places).to(x.device), self.convolutions, strict=True):
                value, gate = convolution(x.index_select(0, near.flatten()).view(len(x), -1)).chunk(2, 1)
                x = x + value * gate.relu()
            return self.output(x)[: sum(lengths)].float().cpu()

    @torch.no_grad()
    def learn(self) -> None:
        """From the gradients so far."""
        nn.utils.clip_grad_norm_(self.parameters(), 1.0)
        self.adam.param_groups[0]["lr"] = rate = next(self.rates)
        self.adam.step()
        for matrix, momentum in self.momenta.items():
            gradient = cast(torch.Tensor, matrix.grad)
            with self.autocast():
                direction = _orthogonalised(gradient.lerp(momentum.lerp_(gradient, 1 - _MOMENTUM), _MOMENTUM))
            matrix.mul_(1 - rate * _DECAY).sub_(direction, alpha=rate * 0.2 * max(matrix.shape) ** 0.5)
        self.zero_grad()

    def weights(self) -> Weights:
        """With `input` [inputs, width] and its `shift`."""
        found = {
            "input": self.input.weight.T,
            "shift": self.input.bias,
            "convolutions": torch.stack([own.weight.view(2, _WIDTH, -1).mT for own in self.convolutions]),
            "biases": torch.stack([own.bias.view(2, 1, _WIDTH) for own in self.convolutions]),
            "output": self.output.weight.T,
            "bias": self.output.bias,
        }
        return {name: x.detach().contiguous().cpu().numpy() for name, x in found.items()}


def means(logits: torch.Tensor, lengths: Sequence[int]) -> torch.Tensor:
    """[windows, kinds]"""
    return torch.segment_reduce(logits, "mean", lengths=torch.tensor(lengths))
