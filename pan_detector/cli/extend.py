import logging

from ..files.problems import Problems
from . import options as o

log = logging.getLogger(__name__)


def extend(
    data: o.Data,
    out: o.Out,
    model: o.Model = None,
    device: o.Device = "auto",
    text_key: o.TextKey = None,
    label_key: o.LabelKey = None,
    machine_label: o.MachineLabel = None,
    sample: o.Sample = None,
    seed: o.Seed = 0,
    strict: o.Strict = False,
) -> None:
    """Add labelled texts, such as a new LLM's, to a model's datastore. Nothing is fitted again."""
    from ..pan.layout import Keys
    from ..pan.training_data import input_files, read_labelled
    from ..system import runtime

    problems = Problems(strict)
    texts = read_labelled(data, problems, Keys(text_key, label_key, machine_label), sample, seed, both_classes=False)
    runtime.prepare()
    from ..model.folder import locate
    from ..networks.hardware import Hardware
    from ..training import extending, parts
    from ..training.job import check_destination, copy_model, replacing_model

    check_destination(out, input_files(data))
    for own, source, place in parts.existing(texts, locate(model), out):
        if own:
            with replacing_model(place) as folder:
                extending.extend(source, own, Hardware.choose(device), seed, folder)
        else:
            copy_model(source, place)
    log.info("Wrote the model to %s. Its thresholds are marked stale; `train` sets them again.", out)
    o.finish(problems)
