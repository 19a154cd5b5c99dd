"""A preset: a pipeline, and how training texts are drawn for it."""

from __future__ import annotations

import logging
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveFloat, model_validator

from ..errors import PanDetectorError
from ..model.pipeline import Pipeline
from ..networks.hub import cached, pin, remote_files
from ..signals import SIGNALS
from ..system.settings import Settings
from ..text.labelled import HUMAN, LabelledText

log = logging.getLogger(__name__)
_FOLDER = Path(__file__).with_name("presets")
_TRAINABLE = [name for name, listing in SIGNALS.items() if listing.is_trainable]
_AIDA = ("gap", "style")


class Kind(Settings):
    """Machine texts whose `kind`, `model` or `language` fits one of `patterns`, and their share of the sample."""

    patterns: list[str] = Field(default_factory=list)
    share: PositiveFloat = 1
    signals: list[str] = Field(default_factory=list)  # the only ones that tell them; none then learns from them
    calibrated: bool = True  # whether the calibration sees them


class Preset(Pipeline):
    baselines: list[str] = Field(default_factory=list)
    fast: list[str] = Field(default_factory=lambda: ["probe", "ngrams"])
    lengths: list[Annotated[int, Field(ge=20)]] = Field([400], min_length=1)
    lm_texts: int | None = Field(None, ge=10)
    fusion_texts: int | None = Field(None, ge=10)
    english_texts: int = Field(0, ge=0)  # that only teach the signals of a part for other languages
    kinds: dict[str, Kind] = Field(default_factory=dict)
    least_weights: dict[str, PositiveFloat] = Field(default_factory=dict)
    noise: float = Field(0, ge=0, le=1)
    human_odds: PositiveFloat = 1
    other_languages: str | None = None  # the preset for texts that are not in English
    left_out_languages: list[str] = Field(default_factory=list)

    @model_validator(mode="after")
    def _names_exist(self) -> Preset:
        of_kinds = (name for kind in self.kinds.values() for name in kind.signals)
        if unknown := {*self.signals, *self.baselines, *self.fast, *self.least_weights, *of_kinds} - set(_TRAINABLE):
            raise ValueError(f"unknown signal or baseline {min(unknown)!r}: use {', '.join(_TRAINABLE)}")
        if idle := [name for name, kind in self.kinds.items() if not kind.patterns and name != "machine"]:
            raise ValueError(
                f"the kind {idle[0]!r} has no `patterns`; only `machine`, which takes the rest, needs none"
            )
        return self

    def kind_of(self, text: LabelledText) -> str:
        """The first kind that fits."""
        fitting = (
            name
            for name, kind in self.kinds.items()
            if any(
                fnmatchcase(own, pattern) for own in (text.kind, text.model, text.language) for pattern in kind.patterns
            )
        )
        return "human" if text.label == HUMAN else next(fitting, "machine")

    @classmethod
    def named(cls, name: str) -> Preset:
        """A packaged preset, or a YAML or JSON file."""
        packaged = {path.stem: path for path in sorted(_FOLDER.glob("*.yml"))}
        if name not in packaged and not Path(name).is_file():
            raise PanDetectorError(f"unknown preset {name!r}: use {', '.join(packaged)} or a file")
        return cls.from_yaml(packaged.get(name, Path(name)))

    def _chosen(self, names: list[str], without: Collection[str]) -> list[str]:
        for name in names:
            if name not in without and not SIGNALS[name].is_installed:
                log.info("%s is left out: it needs the `baselines` extra", name)
        return [name for name in names if name not in without and SIGNALS[name].is_installed]

    def pinned(self, without: Collection[str], fine_tunes: bool = False) -> Preset:
        """With every model pinned and on this machine. Access to all is checked before any is downloaded."""
        if unknown := set(without) - set(_TRAINABLE):
            raise PanDetectorError(f"unknown signal or baseline {min(unknown)!r}: use {', '.join(_TRAINABLE)}")
        signals = self._chosen(self.signals, without)
        if set(_AIDA) <= set(signals):  # together they are what aida's XGBoost takes
            signals = self._chosen(["aida", *(name for name in signals if name not in (*_AIDA, "aida"))], without)
        if not signals:
            raise PanDetectorError("no signal is left to train on")
        if not any(lm.layers for lm in self.lms):
            if "probe" in signals:
                raise PanDetectorError("the probe needs `layers` for at least one LM of the preset")
            if "exagpt" in signals and not self.encoder:
                raise PanDetectorError("the exagpt signal needs an `encoder`, or `layers` for an LM of the preset")
        for name in {"binoculars", "instruct-gain"} & set(signals):
            if not any(lm.base for lm in self.lms):
                raise PanDetectorError(f"the {name} signal needs an LM with a `base` in the preset")
        for model in filter(None, (*self.lms, self.encoder)):
            if not cached(model) and not Path(model.name).is_dir():
                remote_files(model)
        pinned = {lm.name: pin(lm) for lm in self.lms}
        lms = [lm.model_copy(update={"base": lm.base and pinned[lm.base].name}) for lm in pinned.values()]
        baselines = [name for name in self.baselines if name not in (*signals, "roberta")] + ["roberta"] * fine_tunes
        baselines = self._chosen(baselines, without)
        if "probe" not in signals:  # the student learns from it
            signals, baselines = ([name for name in own if name != "instant"] for own in (signals, baselines))
        encoder = self.encoder and pin(self.encoder)
        return self.model_copy(update={"lms": lms, "encoder": encoder, "signals": signals, "baselines": baselines})

    def pipeline(self) -> Pipeline:
        return Pipeline(**{name: getattr(self, name) for name in Pipeline.model_fields})
