"""The tira-cli line that hands the repository in."""

import logging
import shlex
import shutil
import subprocess
from pathlib import Path

from ..errors import PanDetectorError
from ..model.manifest import NAME, OTHERS, read_manifest
from .config import Submission

log = logging.getLogger(__name__)
_QUOTE, _PASSAGES = '"text": "', "*passages.jsonl"


def check_repository(submission: Submission, folder: Path) -> None:
    """What tira-cli insists on, and that the uploaded code holds the model but none of its texts."""
    if not shutil.which("git"):
        raise PanDetectorError("git is missing")

    def git(*arguments: str) -> str:
        done = subprocess.run(["git", "-C", str(folder), *arguments], capture_output=True, text=True, errors="replace")
        return done.stdout.strip() if done.returncode == 0 else ""

    if not git("rev-parse", "HEAD"):
        raise PanDetectorError(f"{folder}: not a git repository with a commit")
    if not git("remote"):
        raise PanDetectorError(f"{folder}: the repository needs a remote; add one with `git remote add`")
    if not git("branch", "--show-current"):
        raise PanDetectorError(f"{folder}: the repository is on no branch; make one with `git switch -c`")
    if changed := git("status", "--porcelain"):
        raise PanDetectorError(f"{folder}: commit or ignore every change first: {changed.splitlines()[0]}")
    if quoting := git("grep", "-l", _QUOTE, "--", _PASSAGES):
        raise PanDetectorError(
            f"{quoting.splitlines()[0]} quotes training texts and is in git, so it would be uploaded"
        )
    if held_out := git("ls-files", "--", "holdout/*", "*/holdout/*"):
        raise PanDetectorError(f"{held_out.splitlines()[0]} is held-out data and is in git, so it would be uploaded")
    model = folder / submission.build_args.get("MODEL", "models/default")
    parts = ["", *[f"{OTHERS}/"] * (model / OTHERS / NAME).is_file()]
    files = {part + name for part in parts for name in (NAME, *read_manifest(model / part).get("files", ()))}
    if any(_QUOTE.encode() in path.read_bytes() for path in model.rglob(_PASSAGES)):
        log.warning("%s quotes its training texts and must stay out of git, so --compile-from-code will fail", model)
    elif absent := files - set(git("-C", str(model.absolute()), "ls-files", "-z").split("\0")):
        add = shlex.join(["git", "-C", str(model), "add", "-f", *sorted(absent)])
        raise PanDetectorError(f"{model} is not in git, so TIRA could not rebuild the image; run `{add}`, and commit")


def command_line(submission: Submission, folder: Path) -> str:
    where = ["--path", str(folder), "--task", submission.task, "--dataset", submission.dataset]
    # With the equals sign, a value that starts with a dash is not taken for an option.
    build = [f"--build-args={' '.join(flags)}"] if (flags := submission.build_flags()) else []
    words = ["tira-cli", "code-submission", *where, "--command", submission.command, *build]
    return shlex.join([*words, *submission.mount_flags()])
