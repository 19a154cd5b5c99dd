"""`train --from` with 200 texts of a source that the model has never seen."""

import json
import random
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

import numpy as np
import typer

from pan_detector.files.problems import Problems
from pan_detector.files.writing import write_jsonl
from pan_detector.pan.layout import Keys
from pan_detector.pan.measures import pan_mean
from pan_detector.pan.training_data import read_labelled
from pan_detector.running.methods import Options, load_all
from pan_detector.system.progress import chunked
from pan_detector.text.labelled import HUMAN, MACHINE, LabelledText
from pan_detector.training.parts import sides
from pan_detector.training.preset import Preset

from .common import measured, percent, table

SOURCES = ("school-essays", "pubmed", "wikipedia")


def couples(texts: list[LabelledText]) -> list[LabelledText]:
    """A human and a machine text of each topic, in a seeded order."""
    rng, by_topic = random.Random(0), defaultdict(list)
    for text in texts:
        by_topic[text.topic].append(text)
    topics = [own for own in by_topic.values() if len({t.label for t in own}) > 1]
    rng.shuffle(topics)
    return [rng.choice([t for t in own if t.label == label]) for own in topics for label in (HUMAN, MACHINE)]


def mean_on(texts: list[LabelledText], model: Path, cache: Path) -> float:
    (method,) = load_all(["fused"], [model], Options(cache=cache)).values()
    p = [score.p_machine for chunk in chunked(texts, method.chunk) for score in method.score([t.text for t in chunk])]
    return pan_mean(np.array([text.label for text in texts]), np.array(p), False)


def main(corpus: Path, folder: Path, cache: Path, max_texts: int = 8000, tested: int = 200) -> None:
    """Trains a model without three sources in FOLDER. "Elsewhere" is the other two, which it has not seen either."""
    texts, base = sides(read_labelled([corpus], Problems(), Keys()))[0], folder / "base"
    if not base.exists():
        write_jsonl(folder / "rest.jsonl", (asdict(text) for text in texts if text.source not in SOURCES))
        preset = Preset.named("default").model_copy(update={"baselines": [], "fusion_texts": 2000})
        (folder / "preset.json").write_text(json.dumps(preset.model_dump(mode="json")))
        options = "--preset", folder / "preset.json", "--max-texts", max_texts, "--cache", cache
        measured("pan_detector", "train", folder / "rest.jsonl", "--out", base, *options)
    own = {source: couples([text for text in texts if text.source == source]) for source in SOURCES}
    rows = []
    for source in SOURCES:
        write_jsonl(data := folder / f"{source}.jsonl", map(asdict, own[source][:200]))
        places = "--from", base, "--out", folder / source, "--cache", folder / f"{source}-cache"
        seconds, _ = measured("pan_detector", "train", data, *places)
        elsewhere = [text for other in SOURCES if other != source for text in own[other][200 : 200 + tested]]
        (before, after), others = (
            [mean_on(some, model, cache) for model in (base, folder / source)]
            for some in (own[source][200 : 200 + tested], elsewhere)
        )
        rows.append([source, before, after, percent((after - before) / (1 - before)), *others, f"{seconds:.0f}"])
    table(["source", "before", "after", "shortfall removed", "elsewhere, before", "after", "seconds"], rows)


if __name__ == "__main__":
    typer.run(main)
