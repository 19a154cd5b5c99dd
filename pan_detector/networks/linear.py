"""Linear layers, through oneDNN on the CPUs where that is faster."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import nn

from .devices import has_onednn, packs_weights
from .hardware import Hardware
from .quantised import QuantisedLinear

# From final states and the tokens that follow them to fp32 logits, each row up to a constant.
OutputLayer = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


class PackedLinear(nn.Module):
    """A linear layer whose weights are laid out for oneDNN once, not in every call."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None = None) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(weight.detach(), 128)
        self.bias = bias

    def forward(self, x: torch.Tensor) -> Any:
        return torch.ops.mkldnn._linear_pointwise(x, self.packed, self.bias, "none", [], "")


def linear(weight: torch.Tensor, hardware: Hardware) -> Callable[[torch.Tensor], torch.Tensor]:
    if hardware.precision == "int8":
        return QuantisedLinear(weight)
    if packs_weights(hardware.device, hardware.precision):
        return PackedLinear(weight)
    if has_onednn(hardware.device) and hardware.precision == "fp32":
        weight = weight.T.contiguous().T  # with AVX2, MKL is faster on weights stored by column
    return partial(nn.functional.linear, weight=weight)


class _ShiftedOutputLayer:
    """A bf16 output layer that subtracts the written token's logit before its result is rounded.

    Plain bf16 logits lie near 20, where they are rounded to 1/8 and tie. No statistic changes with a row's shift, and
    near 0 the rounding is fine. The shift is two further inputs, its high and its low bits, with weights of -1.
    """

    def __init__(self, weight: torch.Tensor) -> None:
        self.weight = weight.detach()
        self.linear = PackedLinear(torch.cat([self.weight, self.weight.new_full((len(weight), 2), -1)], 1))

    def __call__(self, states: torch.Tensor, targets: torch.Tensor) -> Any:
        shift = (states.float() * self.weight[targets].float()).sum(1, keepdim=True)
        high = shift.bfloat16()
        return self.linear(torch.cat([states, high, (shift - high).bfloat16()], 1)).float()


def output_layer(
    weight: torch.Tensor, bias: torch.Tensor | None, hardware: Hardware, may_shift: bool = True
) -> OutputLayer:
    """Shifted, or else with fp32 results: 16-bit logits tie, which distorts gaps and ranks."""
    may_shift = may_shift and bias is None
    if may_shift and hardware.precision == "int8":
        centred = QuantisedLinear(weight - weight.mean(0))  # what all tokens share would use up the 8 bits
        return lambda states, _: centred(states)
    if may_shift and packs_weights(hardware.device, hardware.precision) and hardware.precision == "bf16":
        return _ShiftedOutputLayer(weight)
    weight, bias = weight.float(), None if bias is None else bias.float()
    # On a layer this wide, oneDNN is faster than MKL even with AVX2.
    exact = (
        PackedLinear(weight, bias)
        if has_onednn(hardware.device)
        else partial(nn.functional.linear, weight=weight, bias=bias)
    )
    return lambda states, _: exact(states.float())
