"""Signals: excerpts in, named numbers out. The baselines are signals too."""

from dataclasses import dataclass
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .signal import Signal


@dataclass(frozen=True)
class Listing:
    """Where a signal and its fitter lie, as module:name. Each is imported only when it is used.

    A signal that `is_method` can also be chosen alone with --method. A slow one is calibrated on `most_rows` rows.
    """

    signal: str
    fitter: str | None = None
    is_trainable: bool = True  # or else only stored models have it
    is_method: bool = False
    most_rows: int | None = None
    has_network: bool = True  # or else a method of this signal alone imports no torch
    package: str | None = None  # that it needs, from the `baselines` extra
    stays_on_disk: bool = False  # so that a copy on another machine cannot use it

    @property
    def is_installed(self) -> bool:
        return self.package is None or find_spec(self.package) is not None

    @property
    def type(self) -> "type[Signal]":
        return resolve_name(self.signal)  # type: ignore[no-any-return]


def _own(module: str, name: str, learns: bool = False, **options: Any) -> Listing:
    fitter = f"pan_detector.training.fitters.{module}:fit" if learns else None
    return Listing(f"{__name__}.{module}:{name}", fitter, **options)


SIGNALS = {
    "gap": _own("statistics", "Gap"),
    "style": _own("style", "Style"),
    "rank": _own("statistics", "Rank"),
    "surprisal": _own("statistics", "Surprisal"),
    "tail": _own("statistics", "Tail"),
    "top-k": _own("top_k", "TopK"),
    "punctuation": _own("punctuation", "Punctuation"),
    "class-excess": _own("class_excess", "ClassExcess"),
    "repetition": _own("repetition", "Repetition"),
    "language": _own("language", "Language"),
    "instruct-gain": _own("instruct_gain", "InstructGain"),
    "probe": _own("probe", "Probe", learns=True),
    "ngrams": _own("ngrams", "Ngrams", learns=True),
    "instant": _own("student", "Student", learns=True, is_method=True, has_network=False),
    "aida": _own("aida", "Aida", learns=True, is_method=True),
    "exagpt": _own("exagpt", "ExaGpt", learns=True, is_method=True),
    "binoculars": _own("statistics", "Binoculars", is_method=True),
    "fast-detectgpt": _own("statistics", "FastDetectGpt", is_method=True),
    "gltr": _own("statistics", "Gltr", is_method=True),
    "tfidf": _own("tfidf", "Tfidf", learns=True, is_method=True, has_network=False),
    "ppmd": _own("ppmd", "Ppmd", is_method=True, has_network=False, package="pyppmd"),
    "unmasking": _own("unmasking", "Unmasking", is_method=True, has_network=False, most_rows=400),
    "length": _own("length", "Length", is_method=True, has_network=False),
    "dna-gpt": _own("dna_gpt", "DnaGpt", is_method=True, most_rows=120),
    "roberta": _own("roberta", "Roberta", learns=True, is_method=True, most_rows=400, stays_on_disk=True),
    "fused-trees": Listing("pan_detector.model.upgrade:FusedTrees", is_trainable=False),
    "aida-trees": Listing("pan_detector.model.upgrade:AidaTrees", is_trainable=False),
}
