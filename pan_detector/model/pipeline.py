"""How a text becomes features. A preset and a manifest both say this."""

from typing import Self

from pydantic import Field, model_validator

from ..exagpt.settings import SpanSettings
from ..networks.spec import Encoder, LanguageModel
from ..system.settings import Settings
from .stage import Stage


class Pipeline(Settings):
    """Without an `encoder`, spans are made of the states of the first LM that has `layers`."""

    lms: list[LanguageModel] = Field(min_length=1)
    encoder: Encoder | None = None
    spans: SpanSettings = SpanSettings()
    signals: list[str] = Field(min_length=1)
    max_words: int = Field(400, ge=20)
    window_words: int = Field(64, ge=20)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len({lm.label for lm in self.lms}) < len(self.lms):
            raise ValueError("two LMs have the same name")
        bases = {lm.name for lm in self.lms if lm.base is None}
        for lm in self.lms:
            if lm.base is not None and lm.base not in bases:
                raise ValueError(f"the base of {lm.name} must be another of the LMs, without a base of its own")
        return self

    @property
    def window(self) -> int:
        """A window's length in words."""
        return min(self.window_words, self.max_words)

    @property
    def last_stage(self) -> Stage:
        """All that is read of a text without --thorough."""
        return Stage(windows=self.max_words // self.window, full_windows=self.max_words // self.window)
