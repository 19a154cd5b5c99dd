"""A device and a precision. Naming them imports no torch."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import torch


@dataclass(frozen=True)
class Hardware:
    """Until it `is_chosen`, it only says what was asked for."""

    name: str = "auto"
    precision: str = "auto"
    is_chosen: bool = False

    @classmethod
    def choose(cls, device: str = "auto", precision: str = "auto") -> Hardware:
        from .devices import choose

        return cls(*choose(device, precision), is_chosen=True)

    def for_model(self, model_type: str) -> Hardware:
        """For an LM that transformers runs: it has no int8 layers, and Gemma's activations overflow fp16."""
        needs_fp32 = self.precision == "int8" or (self.precision == "fp16" and "gemma" in model_type)
        return replace(self, precision="fp32") if needs_fp32 else self

    def __str__(self) -> str:
        return f"device {self.name}, precision {self.precision}" if self.is_chosen else "no language model"

    @property
    def device(self) -> torch.device:
        import torch

        return torch.device(self.name)

    @property
    def dtype(self) -> torch.dtype:
        """That of the activations."""
        from .devices import DTYPES

        return DTYPES[self.precision]

    @property
    def gpu(self) -> int | None:
        """The number of the CUDA device."""
        return self.device.index or 0 if self.device.type == "cuda" else None

    @property
    def chunk(self) -> int:
        """Texts to score before answers are written. On a GPU, LMs may have to be swapped for each chunk."""
        return 512 if self.is_chosen and self.name != "cpu" else 64

    def memory_for(self, folders: Iterable[Path]) -> float:
        """The bytes that these models need: their weights, which are mostly published in 16 bits; an fp32 copy of
        each output layer, which is 2 GB for Gemma's 256,000 tokens; and a third more for activations.
        """
        from .hub import weights

        needed = 0.0
        for folder in folders:
            config = json.loads((folder / "config.json").read_bytes())
            needed += sum(path.stat().st_size for path in weights(folder)) * self.dtype.itemsize / 2 * 1.33
            needed += 4 * config.get("vocab_size", 0) * config.get("hidden_size", 0)
        return needed
