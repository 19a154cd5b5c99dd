"""A model's LMs: loaded when first needed, in turns where they do not fit together."""

from __future__ import annotations

import gc
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .cache import TraceCache
from .hardware import Hardware
from .spec import LanguageModel, families
from .trace import Depth, Window

if TYPE_CHECKING:
    from .tracer import Tracer


class Reader:
    """It can be asked for more windows, or to take the same ones deeper. Threads take turns at it."""

    def __init__(self, lms: Sequence[LanguageModel], hardware: Hardware, cache: Path | None = None) -> None:
        self.lms, self.hardware, self.cache = lms, hardware, cache
        self.families = families(lms)
        self.tracers: dict[int, Tracer] = {}  # by family
        self.turn = threading.RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy loads its own networks."""
        return Reader, (self.lms, self.hardware, self.cache)

    def tracer(self, index: int) -> Tracer:
        from .devices import free_memory
        from .hub import fetch
        from .tracer import Tracer

        with self.turn:
            if index not in self.tracers:
                family, hardware = self.families[index], self.hardware
                while self.tracers and free_memory(hardware.device) < hardware.memory_for(map(fetch, family)):
                    del self.tracers[next(iter(self.tracers))]
                    gc.collect()
                self.tracers[index] = Tracer(family, hardware)
            return self.tracers[index]

    def _reach(self, index: int, depth: Depth) -> Depth:
        return min(depth, Depth.STATES) if self.families[index][0].masked else depth

    def _lacking(self, index: int, windows: Iterable[Window], depth: Depth) -> list[Window]:
        labels = [lm.label for lm in self.families[index] if lm.layers or depth is Depth.STATISTICS]
        return [own for own in windows if any(own.depth(label) < self._reach(index, depth) for label in labels)]

    def _cache(self, index: int) -> TraceCache | None:
        return TraceCache(self.cache, self.families[index], self.hardware.precision) if self.cache else None

    def recall(self, windows: Sequence[Window], depth: Depth) -> list[Window]:
        """Give the windows what the cache has of them, and return those that still have to be read."""
        lacking: list[Window] = []
        for index in range(len(self.families)):
            if cache := self._cache(index):
                for window in self._lacking(index, windows, depth):
                    cache.get(window)
            lacking += self._lacking(index, windows, depth)
        return list(dict.fromkeys(lacking))

    def has_kept(self, window: Window) -> bool:
        """Whether the cache has the window's states. It is not opened."""
        caches = (self._cache(i) for i, family in enumerate(self.families) if any(lm.layers for lm in family))
        return all(cache and cache.path(window).exists() for cache in caches)

    def keep(self, windows: Sequence[Window]) -> None:
        for cache in filter(None, map(self._cache, range(len(self.families)))):
            for window in windows:
                cache.put(window)

    def read(self, windows: Sequence[Window], depth: Depth) -> None:
        """Take each window as deep as this, unless it has been there."""
        if windows := self.recall(windows, depth):
            with self.turn:
                for index in sorted(range(len(self.families)), key=lambda index: index not in self.tracers):
                    if lacking := self._lacking(index, windows, depth):
                        self.tracer(index).trace(lacking, self._reach(index, depth))
            self.keep(windows)

    def with_states(self, windows: Iterable[Window]) -> list[Window]:
        """Copies of those that lack their states, so that the states leave memory with the copies."""
        found = [window if window.traces else window.unread() for window in windows]
        self.read(found, Depth.STATES)
        return found
