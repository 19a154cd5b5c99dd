import logging
from pathlib import Path
from typing import Annotated

from typer import Argument

from . import options as o
from .explain import explain
from .predict import predict

log = logging.getLogger(__name__)


def demo(
    outdir: Annotated[Path, Argument(metavar="[OUTDIR]", help="The folder to write to.")] = Path("demo-output"),
    device: o.Device = "auto",
) -> None:
    """Predict and explain the packaged examples. The first run downloads about 550 MB of language models."""
    from ..files.places import default_model, packaged
    from ..networks.hub import cached, remote_files
    from ..networks.spec import checkpoints
    from ..report.terminal import figure, print_table
    from ..running.journal import read_answers

    if missing := [model for model in checkpoints(default_model() / "manifest.json") if not cached(model)]:
        size = sum(sum(remote_files(model).values()) for model in missing)
        log.info("This downloads %.0f MB from huggingface.co, once: %s", size / 1e6, ", ".join(m.name for m in missing))
    else:
        log.info("Nothing to download: the language models are cached")
    examples = packaged("examples")
    print(
        "Every example is model-written. Those named *-casual imitate a person, to show the other end of the scale.\n"
    )
    for name, key, meaning in (("pairs", "is_human", "P(text2 is human)"), ("texts", "label", "P(machine)")):
        predict(inputs=[examples / f"{name}.jsonl"], outdir=outdir / name, device=device)
        answers = read_answers(outdir / name / "predictions.jsonl")
        print_table([name, meaning], [[answer["id"], figure(answer[key])] for answer in answers])
    explain(examples / "essay.txt", html=outdir / "evidence.html", device=device)
    print(f"Open {outdir / 'evidence.html'} to see each span's neighbours.")
