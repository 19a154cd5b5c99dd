"""Arguments and options that several commands share."""

import logging
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..files.problems import Problems

log = logging.getLogger(__name__)

OutDir = Annotated[Path, Argument(metavar="OUTDIR", help="The folder to write to.")]
Out = Annotated[Path, Option("--out", metavar="DIR", help="The model folder to write.")]
DatasetPath = Annotated[Path, Argument(metavar="DATASET", help="Pairs or single texts.")]
TruthPath = Annotated[Path, Argument(metavar="TRUTH", help="The truth, or a labelled dataset.")]
Data = Annotated[list[Path], Argument(metavar="DATA...", help="Labelled texts: files or folders.")]
Corpus = Annotated[
    list[Path], Argument(metavar="INPUT...", help="Single texts: a file, a folder, a glob of shards, or - for a pipe.")
]

Model = Annotated[Path | None, Option(metavar="DIR", help="A model folder. Default: the shipped model.")]
Device = Annotated[str, Option(envvar="PAN_DETECTOR_DEVICE", help="auto, cpu, cuda, cuda:N or mps.")]
Precision = Annotated[str, Option(help="auto, fp32, bf16, fp16 or int8.")]
Raw = Annotated[bool, Option("--raw", help="Score texts without normalising them.")]
Thorough = Annotated[bool, Option("--thorough", help="Read on even when a text's first words settle its verdict.")]
MachinePrior = Annotated[
    float | None,
    Option("--machine-prior", metavar="P", help="The share of machine texts that you expect. Default: 0.5."),
]
Ray = Annotated[str | None, Option(metavar="ADDRESS", help="Spread the work over this Ray cluster.")]
Combine = Annotated[str, Option(help="A pair's answer: difference, (p2 - p1 + 1) / 2, or odds, sigmoid(z1 - z2).")]
Cache = Annotated[Path | None, Option(metavar="DIR", help="Keep whole LM traces here, for later runs.")]
Strict = Annotated[bool, Option("--strict", help="Stop at the first unusable line.")]
TextKey = Annotated[str | None, Option(metavar="KEY", help="The text's key or column, such as page.body.")]
Keep = Annotated[list[str] | None, Option(metavar="KEY", help="Copy this key or column into the answers. Repeatable.")]
LabelKey = Annotated[str | None, Option(metavar="KEY", help="The key or column that holds the label.")]
MachineLabel = Annotated[
    list[str] | None, Option(metavar="VALUE", help="The label that means machine. Repeatable, for several classes.")
]
Sample = Annotated[int | None, Option(min=1, metavar="N", help="Use a seeded subset of N cases of each input.")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, help="Seeds every random choice.")]
Bootstrap = Annotated[int, Option(min=0, metavar="N", help="Resamples for the 95% intervals; 0 for none.")]

Variants = Annotated[list[str] | None, Option("--variant", metavar="NAME", help="Repeatable. Default: all that apply.")]
Target = Annotated[str, Option(help="The texts that RAID's attacks change: machine, human or both.")]
Generator = Annotated[str | None, Option(metavar="MODEL", help="The LM that paraphrases, translates and continues.")]
Language = Annotated[str, Option(help="What the translation variant translates to.")]


def finish(problems: Problems, units: str = "lines") -> None:
    if problems.count:
        log.warning("Done, but %d of the input's %s could not be used", problems.count, units)
        raise typer.Exit(3)
