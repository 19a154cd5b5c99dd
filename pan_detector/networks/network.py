"""What reading asks of a causal LM."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import torch


class Output(NamedTuple):
    """Each tensor is [tokens, width]: a batch's rows one after another, without padding."""

    layers: list[torch.Tensor]  # the kept layers' states; none when a paused pass goes on
    final: torch.Tensor | None  # for `logits`, if the pass ran to the end
    paused: torch.Tensor | None  # to go on from, if it did not


class Padding:
    """Between rows laid end to end and a [batch, positions] grid. It pads on the right, where no causal LM looks."""

    def __init__(self, rows: Sequence[torch.Tensor]) -> None:
        sizes = torch.tensor([len(row) for row in rows])
        positions = torch.arange(int(sizes.max())).expand(len(rows), -1)
        is_real, device = positions < sizes[:, None], rows[0].device
        self.positions = positions[is_real].to(device)  # of each token in its row
        self.sources = (positions * is_real + (sizes.cumsum(0) - sizes)[:, None]).to(device)
        self.real = is_real.flatten().nonzero()[:, 0].to(device)

    def add(self, tokens: torch.Tensor) -> torch.Tensor:
        """A row is padded with its own first token."""
        return torch.unflatten(tokens.index_select(0, self.sources.flatten()), 0, self.sources.shape)

    def remove(self, grid: torch.Tensor) -> torch.Tensor:
        return grid.flatten(0, 1).index_select(0, self.real)


class Network(Protocol):
    """Its body and its output layer run apart, so that a text's whole logits need never exist."""

    vocabulary: int
    context: int

    def forward(self, rows: Sequence[torch.Tensor], to_end: bool, paused: torch.Tensor | None = None) -> Output: ...

    def logits(self, final: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        """In fp32, each row up to a constant."""
