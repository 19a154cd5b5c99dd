"""What signals are computed from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..lm.trace import Trace

Features = dict[str, float]


@dataclass(frozen=True)
class Reading:
    text: str
    traces: Mapping[str, Trace]  # by LM label

    def prefix(self, characters: int) -> Reading:
        return Reading(self.text[:characters], {lm: trace.prefix(characters) for lm, trace in self.traces.items()})

    def per_lm(self, compute: Callable[[Trace], Features]) -> Features:
        return {f"{lm}/{name}": x for lm, trace in sorted(self.traces.items()) for name, x in compute(trace).items()}
