"""Building the image, running it under tira-run, and judging what it wrote."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from ..errors import PanDetectorError
from ..files.source import Source
from ..pan.cases import Dataset
from ..pan.truth import answer_key
from .config import Submission


def tira_run() -> list[str]:
    """The start of its command."""
    if not find_spec("tira"):
        raise PanDetectorError("tira-run is missing: install pan-detector with its `tira` extra")
    return [sys.executable, "-m", f"{__package__}.tira_run"]


def engine() -> str:
    """The first that answers. Docker's client also answers from podman's socket, but cannot build there."""
    names = ("podman", "docker") if "podman" in os.environ.get("DOCKER_HOST", "") else ("docker", "podman")
    for name in filter(shutil.which, names):
        if subprocess.run([name, "info"], capture_output=True).returncode == 0:
            return name
    raise PanDetectorError("neither docker nor podman is running")


def _call(command: Sequence[str], step: str) -> None:
    if status := subprocess.run(command, stdout=sys.__stderr__).returncode:
        raise PanDetectorError(f"{step} failed with status {status}; its output is above")


def build(submission: Submission, context: Path, program: str, flags: Sequence[str]) -> str:
    """The image's name."""
    is_podman = program == "podman"
    image = f"localhost/{submission.image}" if is_podman and "/" not in submission.image else submission.image
    options = [*(["--format=docker"] if is_podman else []), "--platform=linux/amd64", *submission.build_flags(), *flags]
    _call([program, "build", *options, "--tag", image, str(context)], "the build")
    return image


def run(submission: Submission, image: str, folder: Path, out: Path) -> None:
    """The network is off by default; any value of --allow-network would turn it on.

    Asking for a GPU on a machine without NVIDIA's driver would keep the container from starting.
    """
    places = ["--input-directory", str(folder), "--output-directory", str(out)]
    gpus = (
        ["--gpus", str(submission.resources.gpus)] if submission.resources.gpus and shutil.which("nvidia-smi") else []
    )
    command = ["--image", image, "--command", submission.command]
    _call([*tira_run(), *command, *places, *gpus, *submission.mount_flags()], "tira-run")


def format_fault(out: Path) -> str | None:
    """What TIRA's own checker objects to."""
    from tira.check_format import _fmt, check_format

    verdict, message = check_format(out, "*.jsonl")
    return None if verdict == _fmt.OK else str(message)


def answer_fault(dataset: Dataset, answers: Path) -> str | None:
    """What TIRA's checker would let pass: wrong keys, ids or numbers."""
    key, left, values = answer_key(dataset.is_pairs), set(dataset.ids()), set()
    for record in Source.at(answers).records({"id"}):
        case_id, value = record.fields.get("id"), record.fields.get(key)
        if record.problem or set(record.fields) != {"id", key}:
            return f"{record.place}: {record.problem or f'the keys are not id and {key}'}"
        if not isinstance(case_id, str | int | float) or case_id not in left:
            return f"{record.place}: the id {case_id!r} is repeated, or not in the dataset"
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
            return f"{record.place}: {value!r} is not a number from 0 to 1"
        left.remove(case_id)
        values.add(value)
    if left:
        return f"{answers}: {len(left)} of {len(dataset)} cases have no answer"
    return f"{answers}: every answer is 0.5, so nothing was scored" if values == {0.5} else None
