import logging
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import PanDetectorError
from ..files.problems import Problems
from . import options as o

log = logging.getLogger(__name__)


def train(
    data: o.Data,
    out: o.Out,
    preset: Annotated[str, Option(metavar="NAME|FILE", help="default, paper, or a YAML file.")] = "default",
    start: Annotated[
        Path | None, Option("--from", metavar="MODEL", help="Adapt this model to the texts: a folder, or default.")
    ] = None,
    max_texts: Annotated[int | None, Option(min=10, metavar="N", help="Train on at most N texts.")] = None,
    holdout: Annotated[float, Option(min=0, max=0.9, help="The share of topics to set aside in DIR/holdout.")] = 0,
    without: Annotated[
        list[str] | None, Option(metavar="SIGNAL", help="Leave a signal or a baseline out. Repeatable.")
    ] = None,
    quotes: Annotated[
        bool, Option(help="Keep the training texts in the datastore, so that evidence can quote them.")
    ] = True,
    roberta: Annotated[
        str | None, Option(metavar="MODEL", help="Fine-tune this as the roberta baseline: FacebookAI/roberta-base.")
    ] = None,
    device: o.Device = "auto",
    precision: o.Precision = "auto",
    cache: Annotated[Path | None, Option(metavar="DIR", help="For LM traces. Default: the user's cache.")] = None,
    ray: o.Ray = None,
    text_key: o.TextKey = None,
    label_key: o.LabelKey = None,
    machine_label: o.MachineLabel = None,
    sample: o.Sample = None,
    seed: o.Seed = 0,
    strict: o.Strict = False,
) -> None:
    """Train a model folder from labelled texts, or adapt one with --from. Run it again to resume."""
    from ..files.places import cache_dir
    from ..pan.layout import Keys
    from ..pan.training_data import input_files, read_labelled
    from ..system import runtime

    if start and (preset != "default" or without or roberta):
        raise PanDetectorError("--from keeps the model's own signals, so it takes no --preset, --without or --roberta")
    problems = Problems(strict)
    texts = read_labelled(
        data, problems, Keys(text_key, label_key, machine_label), sample, seed, both_classes=not start
    )
    runtime.prepare()
    from ..model.folder import locate
    from ..report.training import print_summary
    from ..running.cluster import connect
    from ..running.executor import hardware_of
    from ..training import adapting, parts
    from ..training.job import Job, check_destination, copy_model, run
    from ..training.preset import Preset

    check_destination(out, [*input_files(data), cache or cache_dir()])
    executor = connect(ray)
    job = Job(
        preset=Preset.named(preset),
        hardware=hardware_of(executor, device, precision),
        executor=executor,
        cache=cache or cache_dir(),
        seed=seed,
        max_texts=max_texts,
        holdout=holdout,
        without=without or (),
        quotes=quotes,
        roberta=roberta,
    )
    if start:
        found = parts.existing(texts, locate(start), out)
        enough = [adapting.is_enough([text.label for text in own]) for own, _, _ in found]
        for (own, source, place), is_enough in zip(found, enough, strict=True):
            if is_enough or (own and not any(enough)):
                print_summary(adapting.run(source, own, job, place))
                continue
            if own:
                log.warning("The %d texts in the language of %s are too few to adapt that part", len(own), place)
            copy_model(source, place)
    else:
        for own, chosen, place in parts.plan(texts, job.preset, out):
            print_summary(run(own, replace(job, preset=chosen), place))
    log.info("Wrote the model to %s", out)
    o.finish(problems)
