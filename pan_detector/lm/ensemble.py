"""All the LMs of a model: loaded when first needed, in turns where they do not fit together."""

import gc
from collections.abc import Sequence
from pathlib import Path

import psutil
import torch

from .cache import TraceCache
from .hardware import Hardware
from .hub import fetch
from .spec import LanguageModel
from .trace import Trace
from .tracer import Tracer


def families(models: Sequence[LanguageModel]) -> list[list[LanguageModel]]:
    """Each LM that has no base, followed by its instruct versions."""
    return [[base, *(m for m in models if m.base == base.name)] for base in models if base.base is None]


class Ensemble:
    def __init__(self, models: Sequence[LanguageModel], hardware: Hardware, cache: Path | None = None) -> None:
        self.families = families(models)
        self.hardware = hardware
        self.caches = [TraceCache(cache, family, hardware.precision) if cache else None for family in self.families]
        self.loaded: dict[int, Tracer] = {}
        self.order = list(range(len(self.families)))

    def _free_memory(self) -> int:
        if self.hardware.device.type == "cuda":
            torch.cuda.empty_cache()
            return torch.cuda.mem_get_info(self.hardware.device)[0]
        return int(psutil.virtual_memory().available)

    def tracer(self, index: int) -> Tracer:
        if index not in self.loaded:
            # Published weights are mostly 16-bit. A third more leaves room for activations.
            on_disk = sum(p.stat().st_size for m in self.families[index] for p in fetch(m).iterdir() if p.is_file())
            needed = on_disk * self.hardware.dtype.itemsize / 2 * 1.33
            while self.loaded and self._free_memory() < needed:
                del self.loaded[next(iter(self.loaded))]
                gc.collect()
            self.loaded[index] = Tracer(self.families[index], self.hardware)
        return self.loaded[index]

    def trace(self, texts: Sequence[str]) -> list[dict[str, Trace]]:
        """For each non-empty text, its traces by LM label."""
        result: list[dict[str, Trace]] = [{} for _ in texts]
        for index in self.order:
            cache = self.caches[index]
            found = {text: cache.get(text) if cache else None for text in texts}
            if missing := [text for text, traces in found.items() if traces is None]:
                for text, traces in zip(missing, self.tracer(index).trace(missing), strict=True):
                    found[text] = traces
                    if cache:
                        cache.put(text, traces)
            for text, by_label in zip(texts, result, strict=True):
                by_label.update(zip((m.label for m in self.families[index]), found[text] or [], strict=True))
        self.order.reverse()  # the next chunk starts with the LMs that are still loaded
        return result
