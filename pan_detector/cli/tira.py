import logging
import shlex
import tempfile
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..errors import PanDetectorError
from ..files.problems import Problems

log = logging.getLogger(__name__)
app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Try the submission image, or print its command.")


def _read_by_the_build(config: Path) -> Path:
    if config.name != "tira.yml":
        raise PanDetectorError(f"{config}: the build reads only tira.yml, so put these settings there")
    return config


Config = Annotated[
    Path, Option(metavar="FILE", help="The tira.yml beside the Dockerfile.", callback=_read_by_the_build)
]


@app.command()
def check(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="A folder that holds dataset.jsonl.")],
    outdir: Annotated[Path | None, Argument(metavar="[OUTDIR]", help="An empty folder to keep the answers in.")] = None,
    config: Config = Path("tira.yml"),
    engine: Annotated[str | None, Option(help="docker or podman. Default: the first that is running.")] = None,
    build_flags: Annotated[str, Option(metavar="FLAGS", help="Further flags for the build.")] = "",
) -> None:
    """Build the image, run it under tira-run without a network, and check its answers."""
    from ..pan.cases import Dataset
    from ..submission import check as steps
    from ..submission.config import Submission
    from ..submission.mounts import mount_fault

    submission, dataset = Submission.from_yaml(config), Dataset(folder / "dataset.jsonl", Problems())
    if outdir and outdir.exists() and any(outdir.iterdir()):
        raise PanDetectorError(f"{outdir}: tira-run needs an empty folder")
    if fault := next(filter(None, map(mount_fault, submission.mount_hf_models)), None):
        raise PanDetectorError(fault)
    steps.tira_run()
    image = steps.build(submission, config.parent, engine or steps.engine(), shlex.split(build_flags))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        out = outdir or Path(scratch)
        out.mkdir(parents=True, exist_ok=True)
        steps.run(submission, image, folder, out)
        if fault := steps.format_fault(out) or steps.answer_fault(dataset, next(out.glob("*.jsonl*"))):
            raise PanDetectorError(f"the image's output is not valid: {fault}")
    print(f"{image} answered all {len(dataset)} cases under tira-run, in a valid format.")


@app.command()
def command(config: Config = Path("tira.yml")) -> None:
    """Check the repository, and print the tira-cli line that submits it."""
    from ..submission.command import check_repository, command_line
    from ..submission.config import Submission
    from ..submission.mounts import mount_fault

    submission = Submission.from_yaml(config)
    check_repository(submission, config.parent)
    print(command_line(submission, config.parent))
    for fault in filter(None, map(mount_fault, submission.mount_hf_models)):
        log.warning("tira-cli's smoke test would fail: %s", fault)
    wanted = submission.resources
    if wanted.gpus:
        log.info("tira-cli's smoke test runs on the CPU unless CUDA_VISIBLE_DEVICES=0 stands before that line.")
    log.info("On TIRA, choose at least %d CPU, %d GB and %d GPU.", wanted.cpus, wanted.memory_gb, wanted.gpus)
