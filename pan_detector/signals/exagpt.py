"""ExaGPT (Koike et al. 2025): P_overall, the mean vote of the stored spans nearest to a text's own."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from ..exagpt.datastore import Datastore, Matches
from ..exagpt.units import BertTokens, Units, Words
from ..networks.loading import Lazy
from ..networks.trace import Depth, Window
from ..system.threads import in_threads
from .excerpt import Excerpt
from .probe import Probe
from .signal import Context, Features, Signal

_PROBE = "spans-probe.safetensors"  # the store's own copy, which stays as it is when the model is adapted


def units_of(context: Context) -> Units:
    if context.encoder:
        return BertTokens(context.encoder, context.reader.hardware)
    return Words(next(lm.label for lm in context.reader.lms if lm.layers))


def unit_logits(window: Window, units: Units, probe: Probe) -> np.ndarray:
    return probe.logits(window, *np.array(units.places(window.text), int).reshape(-1, 2).T)


class ExaGpt(Signal):
    """With a `probe`, a unit's vector ends in its logits."""

    needs = Depth.STATES  # or none, with an encoder
    directions = (("p_overall", 1),)

    def __init__(self, store: Datastore, units: Units, probe: Probe | None, gpu: int | None) -> None:
        self.store, self.units, self.probe, self.gpu, self.needs = store, units, probe, gpu, units.needs
        self.searched = Lazy(Datastore.on, store, gpu)

    def embed(self, piece: Window) -> np.ndarray:
        logits = [unit_logits(piece, self.units, self.probe)] if self.probe else []
        return self.store.projection(np.hstack([self.units.vectors(piece), *logits], dtype=np.float32))

    def match(self, pieces: Sequence[Window]) -> list[Matches]:
        """Each piece also remembers the votes of its chosen spans."""

        def match(piece: Window) -> Matches:
            found = self.searched().match(self.embed(piece))
            piece.notes[self] = found.p[found.segmentation(self.store.alpha)]
            return found

        return in_threads(match, pieces) if self.gpu is None else list(map(match, pieces))

    def measure(self, excerpts: Sequence[Excerpt]) -> list[Features]:
        pieces = [self.units.pieces(excerpt.windows) for excerpt in excerpts]
        self.match(list(dict.fromkeys(piece for own in pieces for piece in own if self not in piece.notes)))
        votes = (np.concatenate([piece.notes[self] for piece in own]) for own in pieces)
        return [{"p_overall": p.mean() if len(p) else 0.5} for p in votes]

    def save(self, folder: Path) -> None:
        self.store.save(folder)
        if self.probe:
            self.probe.save(folder, _PROBE)

    @classmethod
    def load(cls, context: Context) -> Self:
        probe = Probe.load(context, _PROBE) if _PROBE in context.folder else None
        store = Datastore.load(context.folder, context.spans)
        return cls(store, units_of(context), probe, context.reader.hardware.gpu)
