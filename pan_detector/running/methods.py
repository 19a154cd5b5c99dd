"""The table behind --method."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache, partial, reduce
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..detector import CASCADE, Detector, check_fpr, check_prior, heads_for, signature
from ..errors import PanDetectorError, first_line
from ..networks.hardware import Hardware
from ..networks.loading import Lazy
from ..results import Score
from ..signals import SIGNALS
from ..system import runtime
from ..system.threads import threads
from ..text.words import count_words, without_surrogates
from .cluster import connect
from .executor import hardware_of
from .imports import code_digest
from .processes import Processes

if TYPE_CHECKING:
    import numpy as np

    from ..model.histograms import Histograms

METHODS = ("fused", "fast", *(name for name, listing in SIGNALS.items() if listing.is_method))  # of a model folder
_CLASSIFIER = "roberta="
_WARM_UP = "This is plainly English, so that the language tables need not load."


@dataclass(frozen=True)
class Options:
    device: str = "auto"
    precision: str = "auto"
    raw: bool = False
    thorough: bool = False
    cache: Path | None = None
    ray: str | None = None
    machine_prior: float | None = None
    fpr: float = 0.01


@dataclass(frozen=True)
class Method:
    """`signature` holds all that the scores depend on. `fingerprints` are those of the training texts.

    `chunk` is a good number of texts to score at once. `histograms` gives those for a language.
    """

    name: str
    description: str
    signature: dict[str, Any]
    score: Callable[[Sequence[str]], list[Score]]
    fingerprints: np.ndarray | None = None
    chunk: int = 32
    histograms: Callable[[str | None], Histograms | None] = lambda _: None

    @property
    def is_foreign(self) -> bool:
        """A plug-in or a Hugging Face classifier gives only a probability."""
        return _is_plugin(self.name) or self.name.startswith(_CLASSIFIER)

    def warm_up(self) -> None:
        """Load the networks, so that a model that cannot run is not mistaken for texts that cannot be scored."""
        if not _is_plugin(self.name):
            self.score([_WARM_UP])


def _is_plugin(name: str) -> bool:
    return ":" in name and not name.startswith(_CLASSIFIER)


def check(name: str) -> None:
    if name not in METHODS and not _is_plugin(name) and not name.startswith(_CLASSIFIER):
        raise PanDetectorError(f"unknown method {name!r}: use {', '.join(METHODS)}, roberta=NAME or module:function")


def _plain_scores(texts: Sequence[str], values: Iterable[float]) -> list[Score]:
    counts = map(count_words, texts)
    return [Score(p_machine=float(p), words=n, words_read=n) for p, n in zip(values, counts, strict=True)]


def plugin(name: str) -> Method:
    """A user's function from raw texts to machine scores. Its module may lie in the working folder."""
    module, _, attribute = name.partition(":")
    if "" not in sys.path:
        sys.path.append("")
    try:
        loaded = import_module(module)
        function: Any = reduce(getattr, attribute.split("."), loaded)
    except Exception as error:  # importing runs the user's code
        raise PanDetectorError(f"--method {name}: cannot be loaded: {first_line(error)}") from error
    if not callable(function):
        raise PanDetectorError(f"--method {name}: not a function")

    def score(texts: Sequence[str]) -> list[Score]:
        values = [float(value) for value in function(list(texts))]
        if len(values) != len(texts):
            raise PanDetectorError(f"{name} gave {len(values)} scores for {len(texts)} texts")
        if not all(map(math.isfinite, values)):
            raise PanDetectorError(f"{name} gave a score that is not a finite number")
        return _plain_scores(texts, values)

    return Method(name, f"method {name}", {"method": name, "code": code_digest(module)}, score)


def classifier(name: str, options: Options) -> Method:
    """A Hugging Face classifier, as it comes: raw texts in, its own probability out."""
    runtime.prepare()
    from scipy.special import expit

    from ..networks.hub import pin
    from ..networks.spec import Checkpoint
    from ..signals.roberta import Classifier

    checkpoint = pin(Checkpoint(name=name.removeprefix(_CLASSIFIER)))
    hardware = Hardware.choose(options.device, options.precision)
    model = Classifier(checkpoint, hardware)

    def score(texts: Sequence[str]) -> list[Score]:
        return _plain_scores(texts, expit(model([without_surrogates(text[:20_000]) for text in texts])))

    settings = {"method": name, "weights": "".join(checkpoint.sha256 or ()), "precision": hardware.precision}
    return Method(name, f"model {checkpoint.name}, {hardware}", settings, score)


def from_model(model: Path | None, names: Sequence[str], options: Options) -> list[Method]:
    """Methods of one model folder. They share its networks and each text's traces."""
    runtime.prepare()
    from ..model import folder

    if options.ray and (options.cache or any(name in SIGNALS and SIGNALS[name].stays_on_disk for name in names)):
        raise PanDetectorError("--ray assumes no shared disk, so it cannot go with --cache or a fine-tuned classifier")
    place, executor = folder.locate(model), connect(options.ray)
    asked = Hardware(options.device, options.precision)
    heads = [head for name in names for head in heads_for(name, place)]
    opened = folder.load(place, heads, asked, options.cache, partial(hardware_of, executor))
    check_fpr(options.fpr, opened, heads)
    if options.ray and opened.others:  # the workers cannot open its folder
        others = opened.others()
        signals = others.signals_of(head for head in heads if head in others.manifest.heads)
        opened = replace(opened, others=Lazy(copy, replace(others, signals=signals)))
    elif not options.ray and heads == ["instant"]:
        executor = Processes()
    detector = Detector(opened, heads[-1], options.raw, options.thorough, options.machine_prior)
    work = executor.spread(partial(detector._scores, methods=names, fpr=options.fpr))
    score = lru_cache(1)(work)  # the methods ask for a chunk in turn
    workers = (
        f"{executor.workers} Ray workers"
        if options.ray
        else f"{threads()} {'processes' if executor.workers > 1 else 'threads'}"
    )

    def method(name: str) -> Method:
        return Method(
            name,
            f"model {place} ({opened.checksum[:8]}), method {name}, {opened.reader.hardware}, {workers}",
            signature(detector) | {"method": name, "fpr": options.fpr},
            lambda texts: [scores[name] for scores in score(tuple(texts))],
            opened.fingerprints,
            max(map(opened.chunk, heads_for(name, place))) * executor.workers,
            lambda code: None if name == CASCADE else opened.part(code, name).manifest.heads[name].histograms,
        )

    return [method(name) for name in names]


def calibrated(name: str, model: Path | None, options: Options) -> Method:
    """One method that gives verdicts."""
    if _is_plugin(name) or name.startswith(_CLASSIFIER):
        raise PanDetectorError(f"--method {name} has no measured error rates; use a method of a model folder")
    return from_model(model, [name], options)[0]


def load_all(names: Sequence[str], models: Sequence[Path], options: Options) -> dict[str, Method]:
    """By label. With several model folders, a label is method@folder."""
    for name in names:
        check(name)
    check_prior(options.machine_prior)
    if options.machine_prior is not None and (others := set(names) - set(METHODS)):
        raise PanDetectorError(f"--machine-prior needs a calibrated method of a model folder, not {min(others)}")
    served = [name for name in dict.fromkeys(names) if name in METHODS]
    loaded = {}
    folders: Sequence[Path | None] = [*models] or [None]
    for model in folders if served else []:
        for method in from_model(model, served, options):
            loaded[f"{method.name}@{model}" if len(models) > 1 else method.name] = method
    foreign = (name for name in names if name not in METHODS)
    return loaded | {name: plugin(name) if _is_plugin(name) else classifier(name, options) for name in foreign}
