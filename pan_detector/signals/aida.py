"""Team aida's classifier (PAN 2024): XGBoost on the gap statistics of every LM and on the style features."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import xgboost

from ..files.writing import write_bytes
from ..networks.trace import Depth
from .excerpt import Excerpt
from .signal import Context, Features, Signal
from .statistics import Gap
from .style import Style


def inputs(excerpt: Excerpt) -> list[float]:
    return [*Gap().of(excerpt).values(), *Style().of(excerpt).values()]


@dataclass(frozen=True)
class Aida(Signal):
    needs = Depth.STATISTICS
    directions = (("", 1),)

    trees: xgboost.Booster

    def of(self, excerpt: Excerpt) -> Features:
        return {"margin": self.trees.inplace_predict(np.array([inputs(excerpt)]), predict_type="margin")[0]}

    def save(self, folder: Path) -> None:
        write_bytes(folder / "aida.ubj", [bytes(self.trees.save_raw("ubj"))])

    @classmethod
    def load(cls, context: Context, name: str = "aida.ubj") -> Self:
        return cls(xgboost.Booster({"nthread": 1}, model_file=bytearray(context.folder.read(name))))
