import logging
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import PanDetectorError
from ..files.problems import Problems
from ..running.methods import METHODS
from . import options as o

log = logging.getLogger(__name__)


class Format(StrEnum):
    PAN = "pan"
    RAID = "raid"
    PARQUET = "parquet"


def predict(
    *,
    inputs: Annotated[
        list[Path] | None,
        Argument(
            metavar="INPUT...", help="Pairs or single texts: a file, a folder, a glob of shards, or - for a pipe."
        ),
    ] = None,
    outdir: o.OutDir,
    model: o.Model = None,
    method: Annotated[
        str, Option(metavar="NAME", help=f"{', '.join(METHODS)}, roberta=NAME or module:function.")
    ] = "fused",
    device: o.Device = "auto",
    precision: o.Precision = "auto",
    combine: o.Combine = "difference",
    raw: o.Raw = False,
    thorough: o.Thorough = False,
    machine_prior: o.MachinePrior = None,
    form: Annotated[
        Format, Option("--format", help="Also write the files for RAID's leaderboard, or the answers as Parquet.")
    ] = Format.PAN,
    keep: o.Keep = None,
    details: Annotated[
        bool, Option("--details", help="Add each text's verdict, language, words, words_read and status.")
    ] = False,
    signals: Annotated[bool, Option("--signals", help="Add the details, and each signal's value.")] = False,
    text_key: o.TextKey = None,
    sample: o.Sample = None,
    seed: o.Seed = 0,
    strict: o.Strict = False,
    cache: o.Cache = None,
    ray: o.Ray = None,
) -> None:
    """Answer PAN pairs or single texts in OUTDIR/predictions.jsonl, or in one file a shard. Run it again to resume."""
    from ..files.decoding import ONE_DOCUMENT
    from ..files.parquet import arrow
    from ..files.writing import prepare_outputs
    from ..pan.cases import Dataset
    from ..pan.combine import rule
    from ..pan.layout import Keys
    from ..running import exports, methods, predicting
    from ..running.shards import Shards, predict_shards

    if not inputs:
        raise PanDetectorError(f"predict needs a dataset and a folder for its answers; {ONE_DOCUMENT}")
    methods.check(method)
    rule(combine)
    if form is Format.PARQUET:
        arrow()
    problems = Problems(strict)
    kept = predicting.kept_keys(keep)
    shown = predicting.DETAILS * (details or signals) + ("signals",) * signals

    def read(path: Path) -> Dataset:
        dataset = Dataset(path, problems, Keys(text_key, others=[*kept.values()]), sample, seed)
        if form is Format.RAID and dataset.is_pairs:
            raise PanDetectorError(f"{dataset.source.name}: --format raid is for single texts, and these are pairs")
        predicting.check_kept(dataset, kept, shown)
        return dataset

    def read_shard(path: Path) -> Dataset:
        if (dataset := read(path)).is_pairs and machine_prior is not None:  # one model serves all the shards
            raise PanDetectorError(f"{path}: pairs stay at even odds; answer them in a run without --machine-prior")
        return dataset

    def start(prior: float | None) -> predicting.Job:
        options = methods.Options(device, precision, raw, thorough, cache, ray, prior)
        (loaded,) = methods.load_all([method], [model] if model else [], options).values()
        log.info("pan-detector: %s", loaded.description)
        return predicting.Job(loaded, combine, kept, form is Format.PARQUET, shown)

    answers = outdir / predicting.ANSWERS
    for_raid = [outdir / exports.RAID_ANSWERS] if form is Format.RAID else []
    if shards := Shards.find(inputs):
        prepare_outputs([], [answers])
        job = start(machine_prior)
        written = predict_shards(shards, read_shard, [text_key, sample, seed], job, outdir, problems)
        log.info("Wrote the answers to %d shards in %s", len(written), outdir)
    else:
        dataset = read(inputs[0])
        names = ".jsonl", ".jsonl.previous", ".json", ".parquet"
        prepare_outputs([dataset.source.path], map(answers.with_suffix, names))
        if dataset.is_pairs and machine_prior is not None:
            log.warning("--machine-prior is for single texts; these are pairs, which stay at even odds")
        job, written = start(None if dataset.is_pairs else machine_prior), [answers]
        predicting.predict_one(dataset, job, answers, problems, for_raid)
        log.info("Wrote %d answers to %s", len(dataset), answers)
    if for_raid:
        exports.write_raid(outdir, written, job.method.name)
    o.finish(problems)
