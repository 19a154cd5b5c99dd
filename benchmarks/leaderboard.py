"""Every method on the test sets, and the default's figures with intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from pan_detector.files.problems import Problems
from pan_detector.files.writing import write_json
from pan_detector.pan.analysis import interval, resamples
from pan_detector.results import Score
from pan_detector.robustness.run import Run, run
from pan_detector.robustness.summary import summarise
from pan_detector.running.methods import METHODS, Method, Options, load_all
from pan_detector.text.labelled import HUMAN, MACHINE

from .common import HUMAN_SETS, PAIR_SETS, RANKED_SETS, pan_means, percent, read_sets, table, texts_of

SLOW = ("unmasking", "dna-gpt", "roberta")


def only(scored: Run, names: Sequence[str], combine: str = "difference") -> Run:
    return Run({name: scored.sets[name] for name in names}, scored.scores, combine, [])


def board(scored: Run) -> dict[str, float]:
    """Each method's PAN mean, averaged over the pair sets and `recent`."""
    found = summarise(only(scored, RANKED_SETS), 0, 0)["methods"]
    means = pan_means(found)
    rows = [
        [
            name,
            *(found[name]["sets"][s]["mean"] for s in RANKED_SETS),
            np.mean([found[name]["sets"][s]["mean"] for s in PAIR_SETS]),
            means[name],
            found[name]["sets"]["recent"]["roc-auc"],
            *(percent(np.mean(scored.answers(name, s) > 0.5)) for s in HUMAN_SETS),
        ]
        for name in sorted(means, key=lambda name: -means[name])
    ]
    table(["method", *RANKED_SETS, "pair sets", "all seven", "AUROC on recent", *HUMAN_SETS], rows)
    return means


def card(scored: Run, verdicts: Mapping[str, str]) -> None:
    fused = Run(scored.sets, {"fused": scored.scores["fused"]}, "difference", [])
    plain, odds = (summarise(only(fused, RANKED_SETS, c), 1000, 0)["methods"]["fused"] for c in ("difference", "odds"))
    rows: list[list[object]] = [
        [name, own["mean"], "{:.3f} to {:.3f}".format(*own["interval"]), odds["sets"][name]["mean"]]
        for name, own in plain["sets"].items()
    ]
    table(["set", "PAN mean", "95%", "with `--combine odds`"], rows)
    rows = []
    for names, label in (
        *(([name], HUMAN) for name in (*HUMAN_SETS, "recent")),
        (PAIR_SETS[:3], HUMAN),
        (["recent"], MACHINE),
        (PAIR_SETS[:3], MACHINE),
        (["humanised"], MACHINE),
    ):
        own = [text for name in names for text in texts_of(scored.sets[name], label)]
        p = np.array([scored.scores["fused"][text] for text in own])
        rows.append([f"{', '.join(names)}: {'machine' if label else 'human'}", len(own)])
        for above in (p > 0.5, np.array([verdicts[text] == "machine" for text in own])):
            bounds = interval([above[draw].mean() for draw in resamples(len(own), 1000, 0)]) or []
            rows[-1].append(f"{percent(above.mean())} ({' to '.join(map(percent, bounds))})")
    table(["single texts", "count", "above 0.5", "verdict machine"], rows)


def main(
    cache: Path | None = None,
    roberta: Path | None = None,
    sample: int = 20,
    precision: str = "auto",
    slow: bool = False,
    means: Path | None = None,
) -> None:
    """The default, `fast` and `instant` on all cases; then the baselines too, on --sample cases of each set.

    --slow adds unmasking and dna-gpt. --roberta names a folder made by `train --roberta`. --means keeps each
    method's average, for the plot of benchmarks.speed.
    """

    def load(names: Sequence[str], *model: Path, thorough: bool = False) -> dict[str, Method]:
        return load_all(names, model, Options(precision=precision, cache=cache, thorough=thorough))

    def scores(methods: dict[str, Method], sample: int | None) -> Run:
        return run(read_sets([*RANKED_SETS, *HUMAN_SETS], sample), methods, "difference", [], Problems(strict=True))

    methods = load(["fused", "fast", "instant"])
    verdicts: dict[str, str] = {}

    def noting(texts: Sequence[str]) -> list[Score]:
        found = methods["fused"].score(texts)
        verdicts.update(zip(texts, (score.verdict for score in found), strict=True))
        return found

    whole = scores(methods | {"fused": replace(methods["fused"], score=noting)}, None)
    card(whole, verdicts)
    averages = board(whole)
    if sample:
        few = scores(load([name for name in METHODS if name not in SLOW] + list(SLOW[:-1] if slow else ())), sample)
        few.scores["--thorough"] = scores(load(["fused"], thorough=True), sample).scores["fused"]
        few.scores.update(scores(load(["roberta"], roberta), sample).scores if roberta else {})
        averages = board(few)
    if means:
        write_json(means, averages)


if __name__ == "__main__":
    typer.run(main)
