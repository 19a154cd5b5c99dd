"""A module for each learned signal. Its `fit(rows, setup)` gives a `Fitted`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

import numpy as np

from ...networks.spec import Checkpoint
from ...signals import SIGNALS
from ...signals.signal import Context, Signal
from ..rows import Rows


@dataclass(frozen=True)
class Fitted:
    """`by_fold` has, for each fold that can be judged, the signal as fitted without that fold."""

    signal: Signal
    by_fold: Mapping[int, Signal]
    summary: Mapping[str, Any] = field(default_factory=dict)  # for summary.json


@dataclass(frozen=True)
class Setup:
    context: Context
    seed: int
    quotes: bool = True  # whether the model may hold the training texts
    pretrained: Checkpoint | None = None  # to fine-tune
    corpus: Rows | None = None  # those that no LM reads too, with each text's whole prose
    fitted: dict[str, Fitted] = field(default_factory=dict)  # the signals so far


def cross_fit(rows: Rows, fit: Callable[[np.ndarray], Signal]) -> Fitted:
    """`fit` takes a mask of the rows. It is called on all of them, and once without each fold."""
    return Fitted(fit(np.ones(len(rows), bool)), {fold: fit(used) for fold, used in rows.splits()})


def fit_signal(name: str, rows: Rows, setup: Setup) -> Fitted:
    if fitter := SIGNALS[name].fitter:
        return resolve_name(fitter)(rows, setup)  # type: ignore[no-any-return]
    signal = SIGNALS[name].type.load(setup.context)
    return cross_fit(rows, lambda _: signal)


def fit_signals(names: Iterable[str], rows: Rows, setup: Setup) -> None:
    """Into `setup.fitted`. The probe comes first, because the datastore and the student use it."""
    for name in sorted(names, key=lambda name: name != "probe"):
        setup.fitted[name] = fit_signal(name, rows, setup)
