"""Gather what tira.yml chooses for the image, with a folder for each step of the build: choose.py CONTEXT OUT

The variables DEVICE, MODEL and MOUNTED take precedence.
"""

import os
import shutil
import sys
from pathlib import Path

import yaml

context, out = map(Path, sys.argv[1:])
settings = yaml.safe_load((context / "tira.yml").read_bytes())


def chosen(name: str, default: str) -> str:
    return os.environ.get(name) or settings.get("build_args", {}).get(name, default)


def gather(step: str, *files: Path) -> None:
    (out / step).mkdir(parents=True)
    for file in files:
        shutil.copy(file, out / step)


device, model = chosen("DEVICE", "cpu"), chosen("MODEL", "models/default")
if device not in ("cpu", "cuda"):
    sys.exit(f"error: DEVICE is {device!r}; use cpu or cuda")
if not (context / model / "manifest.json").is_file():
    sys.exit(
        f"error: the build finds no model in {model}. It sees only models/ and my-models/, "
        "and a rebuild from submitted code sees only what is in git."
    )

gather("packages", *(context / "docker" / name for name in ("install.sh", "requirements.txt", f"{device}.txt")))
gather("plugin-packages", *context.glob("plugins/requirements.txt"))
gather("download", context / "docker/fetch_models.py")
for part in (".", "languages"):
    gather(f"download/model/{part}", *(context / model / part).glob("manifest.json"))
(out / "download/mounted").write_text(chosen("MOUNTED", ",".join(settings.get("mount_hf_models", []))))
# Hidden files, such as locks and what a killed run left, are no part of a model.
shutil.copytree(context / model, out / "own/models/default", ignore=shutil.ignore_patterns(".*"))
if (context / "plugins").is_dir():
    shutil.copytree(context / "plugins", out / "own/plugins")
