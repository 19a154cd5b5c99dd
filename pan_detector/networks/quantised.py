"""Linear layers in 8-bit integers, through oneDNN."""

from functools import reduce
from typing import Any

import torch

_MOST_MIXED = 64  # channels
_WEIGHT_LIMIT = 63  # AVX2 adds two products in 16 bits, which larger weights would overflow
_INPUT_LIMIT, _INPUT_ZERO = 127, 128


def _hadamard(width: int) -> torch.Tensor:
    """An orthogonal matrix whose size is a power of two that divides the width."""
    doublings = min(width & -width, _MOST_MIXED).bit_length() - 1
    return reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5] * doublings, torch.ones(1, 1))


class QuantisedLinear:
    """From fp32 to fp32. Each token has its own scale, so that its result does not depend on the rest of the batch.

    Inputs and weights are rotated alike, as in QuaRot (Ashkboos et al. 2024). That keeps their product, and spreads an
    LM's few huge channels over many.
    """

    def __init__(self, weight: torch.Tensor) -> None:
        self.rotation = _hadamard(weight.shape[1])
        steps, scales = self._in_steps(weight, _WEIGHT_LIMIT)
        packed = torch.ops.onednn.qlinear_prepack(steps.round_().to(torch.int8), [128, weight.shape[1]])
        self.weights = packed, scales[:, 0], torch.zeros(len(weight), dtype=torch.long)

    def _in_steps(self, rows: torch.Tensor, limit: int) -> tuple[torch.Tensor, torch.Tensor]:
        """The rotated rows, scaled to reach ±limit, and the size of each row's step."""
        rotated = (rows.reshape(-1, len(self.rotation)) @ self.rotation).view(rows.shape)
        scales = rotated.abs().amax(1, keepdim=True).div_(limit).clamp_(min=1e-30)
        return rotated.div_(scales), scales

    def __call__(self, x: torch.Tensor) -> Any:
        steps, scales = self._in_steps(x, _INPUT_LIMIT)
        inputs = steps.add_(_INPUT_ZERO + 0.5).to(torch.uint8), 1.0, _INPUT_ZERO
        out = torch.ops.onednn.qlinear_pointwise(*inputs, *self.weights, None, 1.0, 0, torch.float32, "none", [], "")
        return out.mul_(scales)
