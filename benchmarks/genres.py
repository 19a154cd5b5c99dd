"""The default preset on genres that it was trained without. It takes as long as the fitting in `train`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from pan_detector.files.folder import Folder
from pan_detector.files.places import cache_dir
from pan_detector.files.problems import Problems
from pan_detector.networks.hardware import Hardware
from pan_detector.networks.reader import Reader
from pan_detector.networks.tokenizer import Tokenizer
from pan_detector.pan.layout import Keys
from pan_detector.pan.training_data import read_labelled
from pan_detector.running.executor import Executor
from pan_detector.signals.signal import Context
from pan_detector.text.vocabulary import vocabulary
from pan_detector.training.figures import figures
from pan_detector.training.fitters import Setup, fit_signals
from pan_detector.training.folds import assign
from pan_detector.training.heads import fit_heads
from pan_detector.training.job import read
from pan_detector.training.parts import sides
from pan_detector.training.preset import Preset
from pan_detector.training.sample import draw, taught

from .common import table


def main(corpus: Path, max_texts: int | None = None, cache: Path | None = None) -> None:
    """It draws the same texts as `train`, so it finds their traces in the cache."""
    preset = Preset.named("default").model_copy(update={"baselines": []}).pinned([])
    cache, executor = cache or cache_dir(), Executor()
    reader = Reader(preset.lms, Hardware.choose(), cache)
    words = vocabulary(Tokenizer(preset.lms[0]).vocabulary())
    english = sides(read_labelled([corpus], Problems(), Keys()))[0]
    wholes, everything, count, _ = draw(english, preset, words, 0, max_texts)
    folds = assign([replace(text, source=text.genre) for text in everything.texts], 0)[0]
    fold_of = dict(zip(everything.genre, folds, strict=True))
    wholes, everything = (
        replace(own, fold=np.array([fold_of[name] for name in own.genre])) for own in (wholes, everything)
    )
    rows = read(wholes, count, preset, reader, executor)
    setup = Setup(Context(Folder(cache), reader, preset.spans, None), 0, quotes=False, corpus=everything)
    fit_signals(preset.signals, rows[taught(rows, preset)], setup)
    heads = fit_heads(wholes[np.arange(count)], setup.fitted, preset, reader, executor)
    texts, keys = heads["fused"].texts, ("rows", "auroc", "pair_mean", "fpr", "tpr")
    parts = {genre: (heads["fused"].p, texts.genre == genre) for genre in np.unique(texts.genre)}
    parts |= {f"all, {method}": (own.p, texts.y >= 0) for method, own in heads.items()}
    found = {name: figures(p[chosen], texts[chosen]) for name, (p, chosen) in parts.items()}
    header = ["texts", "count", "AUROC", "PAN mean on pairs", "human above 0.5", "machine above 0.5"]
    table(header, [[name, *map(own.get, keys)] for name, own in found.items()])


if __name__ == "__main__":
    typer.run(main)
