"""The whole `predict` process beside plain Binoculars, on news and essay pairs. All of it is in fp32 unless it says."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path
from statistics import fmean

import typer
from matplotlib.figure import Figure

from pan_detector.files.places import default_model
from pan_detector.files.writing import write_jsonl
from pan_detector.model import folder
from pan_detector.model.model import Model
from pan_detector.networks.hardware import Hardware
from pan_detector.networks.hub import fetch
from pan_detector.networks.tokenizer import Tokenizer
from pan_detector.networks.trace import Depth

from .common import EVAL, measured, table

BASELINES = ("aida", "exagpt", "binoculars", "fast-detectgpt", "gltr")
_COPIES = 20  # each with another number before it, since a text that recurs is scored only once
Case = Mapping[str, str]


def texts_in(cases: Sequence[Case]) -> list[str]:
    return [case[key] for case in cases for key in ("text1", "text2")]


def tokens_read(model: Model, texts: Sequence[str], method: str) -> str:
    """By the first stage, and by both LMs, for the average text."""
    wholes, base = list(map(model.excerpt, texts)), model.manifest.pipeline.lms[0].label
    model.judge(wholes, method)
    read = [(len(w.traces[base]), w.depth(base)) for whole in wholes for w in whole.windows if w.traces]
    first, both = (sum(n for n, own in read if own >= depth) / len(texts) for depth in (Depth.STATES, Depth.STATISTICS))
    return f"{both:.0f} by both LMs, {first:.0f} by the first stage"


def plot(rates: Mapping[str, float], means: Mapping[str, float], path: Path) -> None:
    figure = Figure(figsize=(6.4, 3), layout="constrained")
    axes = figure.subplots()
    for name, marker in zip(sorted(rates.keys() & means.keys(), key=lambda name: -means[name]), cycle("osD^v<>P")):
        label, colour = "default" if name == "fused" else name, "0.5" if name in BASELINES else "C0"
        axes.scatter(rates[name], means[name], color=colour, marker=marker, label=label)
    axes.axvline(rates["plain Binoculars"], color="0.5", linestyle=":", label="the speed of plain Binoculars")
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    axes.set(xscale="log", xlabel="texts a second on two cores, start-up included", ylabel="PAN mean over seven sets")
    axes.margins(0.12)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def main(
    pairs: int = 150,
    few: int = 15,
    precision: list[str] | None = None,
    means: Path | None = None,
    picture: Path = Path("docs/speed.png"),
) -> None:
    """The default and `fast` get --pairs of each set. Slower runs get --few of them, evenly spaced.

    A run on few pairs is compared by its time for each token after start-up, plus its start-up once. A virtual
    machine's speed drifts, so plain Binoculars runs before, between and after the two long runs, and its mean counts.
    Each --precision adds rows. With --means, from benchmarks.leaderboard, its methods are timed and plotted.
    """
    model = folder.load(default_model(), ["fused", "fast"], Hardware.choose("cpu"))
    lines = ((EVAL / name / "dataset.jsonl").read_bytes().splitlines()[:pairs] for name in ("news", "essays"))
    cases = [json.loads(line) for own in lines for line in own]
    some = cases[:: max(pairs // few, 1)]
    lms, texts = model.manifest.pipeline.lms, texts_in(cases)
    tokenizer, accuracy = Tokenizer(lms[0]), json.loads(means.read_bytes()) if means else {}

    def size(own: Sequence[Case]) -> int:
        return sum(len(tokenizer(text, 512).ids) for text in texts_in(own))

    total = size(cases)
    with tempfile.TemporaryDirectory() as scratch:

        def timed(own: Sequence[Case], flags: str | None) -> tuple[float, float]:
            write_jsonl(dataset := Path(scratch, "dataset.jsonl"), own)
            if flags is None:
                return measured("benchmarks.plain_binoculars", dataset, Path(scratch, "scores"), *map(fetch, lms))
            out = tempfile.mkdtemp(dir=scratch)
            return measured("pan_detector", "predict", dataset, out, "--device=cpu", "--precision=fp32", *flags.split())

        def figures(own: Sequence[Case], flags: str | None) -> tuple[float, float, float]:
            start, (seconds, memory) = timed(one, flags)[0], timed(own, flags)
            return start + (seconds - start) * total / size(own), memory, start

        one = [{"id": "short", "text": " ".join(texts[0].split()[:35])}]
        timed(one, "")  # so that files are in the page cache and numba's loops are compiled
        found, plain = {"--thorough": figures(some, "--thorough")}, [figures(some, None)]
        for name in ("fused", "fast"):
            found[name] = figures(cases, f"--method={name}")
            plain.append(figures(some, None))
        found["instant"] = figures(cases, "--method=instant")
        many = [{key: f"{n} {own[key]}" for key in ("id", "text1", "text2")} for n in range(_COPIES) for own in cases]
        seconds, memory = timed(many, "--method=instant")
        found[f"instant, on {_COPIES} times the texts"] = seconds / _COPIES, memory, found["instant"][2]
        seconds, memory, start = map(fmean, zip(*plain, strict=True))
        found = {"plain Binoculars": (seconds, memory, start), **found}
        for p in precision or ():
            found |= {f"{n}, {p}": figures(cases, f"--method={n} --precision={p}") for n in ("fused", "fast")}
        found |= {name: figures(some, f"--method={name}") for name in BASELINES if name in accuracy}
    tokens = {name: tokens_read(model, texts_in(some), name) for name in ("fused", "fast")}
    tokens |= {"plain Binoculars": f"{total / len(texts):.0f} by both LMs", "--thorough": "all"}
    rates = {name: 2 * len(cases) / own[0] for name, own in found.items()}
    rows = [
        [name, f"{rates[name]:.2f}", f"{rates[name] / rates['plain Binoculars']:.1f}", tokens.get(name, "")]
        + [f"{value:.1f}" for value in own[1:]]
        for name, own in found.items()
    ]
    table(["", "texts a second", "speed-up", "tokens read of a text", "peak GB", "one short text, s"], rows)
    print("Plain Binoculars' runs, in texts a second:", *(f"{2 * len(cases) / own[0]:.2f}" for own in plain))
    if means:
        plot(rates, accuracy, picture)


if __name__ == "__main__":
    typer.run(main)
