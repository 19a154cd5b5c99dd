"""Sharing a run's texts out between a model's two parts: English, and the other languages."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..model.manifest import OTHERS
from ..text.labelled import LabelledText
from ..text.language import language
from .preset import Preset
from .rows import has_both

Texts = list[LabelledText]


def sides(texts: Sequence[LabelledText]) -> tuple[Texts, Texts]:
    """The English texts and the others. Each has its language's code, which is detected unless the data gives it."""
    coded = [own if len(own.language) == 2 else replace(own, language=language(own.text) or "en") for own in texts]
    return [own for own in coded if own.language == "en"], [own for own in coded if own.language != "en"]


def plan(texts: Sequence[LabelledText], preset: Preset, out: Path) -> list[tuple[Texts, Preset, Path]]:
    """What to train, and where. Unless each side has enough texts for a part, the larger side's preset takes all."""
    english, others = sides(texts)
    if not preset.other_languages or not others:
        return [(english + others, preset, out)]
    second = Preset.named(preset.other_languages)
    if all(has_both([text.label for text in side]) for side in (english, others)):
        return [(english, preset, out), (others + english if second.english_texts else others, second, out / OTHERS)]
    return [(english + others, preset if len(english) > len(others) else second, out)]


def existing(texts: Sequence[LabelledText], source: Path, out: Path) -> list[tuple[Texts, Path, Path]]:
    """Each part of the model in `source`, with the texts that it judges and its new place."""
    english, others = sides(texts)
    if (source / OTHERS).is_dir():
        return [(english, source, out), (others, source / OTHERS, out / OTHERS)]
    return [(english + others, source, out)]
