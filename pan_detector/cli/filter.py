import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import PanDetectorError
from ..files.problems import Problems
from . import options as o

log = logging.getLogger(__name__)


def filter(
    inputs: o.Corpus,
    outdir: o.OutDir,
    model: o.Model = None,
    method: Annotated[
        str, Option(metavar="NAME", help="A method of the model. In the cascade, fast reads what instant leaves open.")
    ] = "cascade",
    fpr: Annotated[float, Option(help="The share of human texts that may be dropped: 0.01 or 0.05.")] = 0.01,
    keep: o.Keep = None,
    text_key: o.TextKey = None,
    device: o.Device = "auto",
    precision: o.Precision = "auto",
    strict: o.Strict = False,
    ray: o.Ray = None,
) -> None:
    """Copy each row of a corpus to OUTDIR/dropped/ if a machine wrote it, or else to OUTDIR/kept/. Rerun to resume."""
    from ..files.names import name_below
    from ..files.source import stem_of
    from ..files.writing import prepare_outputs
    from ..pan.layout import Keys
    from ..pan.rows import Rows
    from ..running import methods, predicting
    from ..running.filtering import ANSWERS, DROPPED, KEPT, Filter
    from ..running.shards import Shards, predict_shards

    problems, kept = Problems(strict), predicting.kept_keys(keep)
    own = [outdir / name for name in (KEPT, DROPPED, ANSWERS)]
    prepare_outputs(inputs, own)

    def read(path: Path) -> Rows:
        rows = Rows(path, problems, Keys(text_key, others=[*kept.values()]))
        if rows.source.path.is_dir():
            raise PanDetectorError(f"{path}: .txt files have no rows to filter; to judge documents, use `scan`")
        predicting.check_kept(rows, kept, (*predicting.DETAILS, "line"))
        return rows.checked(problems)

    if shards := Shards.find(inputs, but=own):
        names = {shards.answers(shard, outdir / ANSWERS): name_below(shards.root, shard) for shard in shards.files}
    else:
        rows = read(inputs[0])
        name = Path("stdin" if rows.source.opener else rows.source.path.name)
        names = {outdir / ANSWERS / f"{stem_of(name)}.{predicting.ANSWERS}": name}
    loaded = methods.calibrated(method, model, methods.Options(device, precision, ray=ray, fpr=fpr))
    log.info("pan-detector: %s", loaded.description)
    job = Filter(loaded, keep=kept, details=predicting.DETAILS, folder=outdir, names=names)
    if shards:
        job.report(predict_shards(shards, read, [text_key], job, outdir / ANSWERS, problems))
    else:
        predicting.predict_one(rows, job, next(iter(names)), problems)
        job.report(names)
    o.finish(problems)
