"""A fitted linear model, as the probe and the n-grams store it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import numpy as safetensors

from ..files.writing import write_bytes


@dataclass(frozen=True)
class Linear:
    weights: np.ndarray
    bias: float

    def __call__(self, rows: Any) -> np.ndarray:
        return np.asarray(rows @ self.weights + self.bias, np.float64)

    def save(self, path: Path) -> None:
        write_bytes(
            path, [safetensors.save({"weights": self.weights.astype(np.float32), "bias": np.array([self.bias])})]
        )

    @classmethod
    def load(cls, path: Path) -> Linear:
        arrays = safetensors.load_file(path)
        return cls(arrays["weights"], float(arrays["bias"][0]))
