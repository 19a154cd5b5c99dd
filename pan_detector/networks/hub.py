"""Finding a model's files: in a folder, in the Hugging Face cache, or by download, in that order."""

import hashlib
import json
import logging
from contextlib import suppress
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import TypeVar

import huggingface_hub
import huggingface_hub.errors
from huggingface_hub.utils.tqdm import disable_progress_bars

from ..errors import PanDetectorError, first_line
from ..files.checksums import sha256
from ..files.places import cache_dir
from .spec import Checkpoint

Pinned = TypeVar("Pinned", bound=Checkpoint)
log = logging.getLogger(__name__)
_SMALL_FILES = ["config.json", "generation_config.json", "*token*.json", "vocab.*", "merges.txt", "*.model", "*.jinja"]
_TOKENIZER_FILES = {"tokenizer.json", "tokenizer_config.json"}
_WEIGHTS = (["model*.safetensors", "model.safetensors.index.json"], ["pytorch_model*.bin", "pytorch_model*.json"])


def weights(folder: Path) -> list[Path]:
    """The weight files, if all of them are there."""
    for single in ("model.safetensors", "pytorch_model.bin"):
        if (folder / single).exists():
            return [folder / single]
        if (index := folder / f"{single}.index.json").exists():
            shards = sorted({folder / name for name in json.loads(index.read_text())["weight_map"].values()})
            return shards if all(shard.exists() for shard in shards) else []
    return []


def _is_whole(folder: Path) -> bool:
    has_tokenizer = any(folder.glob("tokenizer.*")) or any(folder.glob("vocab.*")) or any(folder.glob("*.model"))
    return (folder / "config.json").exists() and has_tokenizer and bool(weights(folder))


def _in_cache(name: str, revision: str | None) -> Path | None:
    """The cache must hold each tokenizer file, or know that the model has none: a missing one changes token ids."""
    with suppress(huggingface_hub.errors.HFValidationError):
        config, *others = (
            huggingface_hub.try_to_load_from_cache(name, file, revision=revision)
            for file in ("config.json", *_TOKENIZER_FILES)
        )
        if isinstance(config, str) and None not in others and _is_whole(folder := Path(config).parent):
            return folder
    return None


def cached(model: Checkpoint) -> Path | None:
    """The model's folder if it is on this machine. TIRA mounts `main`, which will do if it has the same weights."""
    if Path(model.name).is_dir():
        return Path(model.name) if _is_whole(Path(model.name)) else None
    if folder := _in_cache(model.name, model.revision):
        return folder
    main = _in_cache(model.name, None)
    return main if main and _checksums(main) == model.sha256 else None


def _unavailable(model: Checkpoint, error: BaseException) -> PanDetectorError:
    if any(isinstance(cause, huggingface_hub.errors.GatedRepoError) for cause in (error, error.__cause__)):
        return PanDetectorError(
            f"{model.name} is gated: accept its licence at https://huggingface.co/{model.name} and run `hf auth login`"
        )
    return PanDetectorError(f"{model.name} is not on this machine and cannot be fetched: {first_line(error)}")


def remote_files(model: Checkpoint) -> dict[str, int]:
    """The files that a download takes, with their sizes. The dry run also shows whether this user may have them."""
    try:
        names = huggingface_hub.list_repo_files(model.name, revision=model.revision)
        kind = next((kind for kind in _WEIGHTS if any(fnmatch(name, kind[0]) for name in names)), [])
        with disable_progress_bars():
            files = huggingface_hub.snapshot_download(
                model.name,
                revision=model.revision,
                allow_patterns=[*_SMALL_FILES, *kind],
                ignore_patterns="*/*",
                dry_run=True,
            )
    except Exception as error:  # the hub's client raises its transport's errors too
        raise _unavailable(model, error) from error
    return {file.filename: file.file_size or 0 for file in files}


@cache
def _remembered_sha256(path: Path, size: int, changed: int) -> str:
    """A file is hashed again only when its size or its time of change differs."""
    note = cache_dir() / "checked" / hashlib.sha256(f"{path!r} {size} {changed}".encode()).hexdigest()[:32]
    with suppress(OSError):
        if len(known := note.read_text()) == 64:
            return known
    found = sha256(path)
    with suppress(OSError):  # a read-only container
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(found)
    return found


def _checksums(folder: Path) -> list[str]:
    files = (path.resolve() for path in weights(folder))
    return [_remembered_sha256(path, path.stat().st_size, path.stat().st_ctime_ns) for path in files]


def _download(model: Checkpoint) -> Path:
    if Path(model.name).is_dir() or Path(model.name).is_absolute():
        raise PanDetectorError(f"{model.name}: no model here; it needs config.json, a tokenizer and weights")
    names = remote_files(model)
    log.info("Downloading %s (%.0f MB)", model.name, sum(names.values()) / 1e6)
    try:
        for name in _TOKENIZER_FILES - names.keys():
            with suppress(huggingface_hub.errors.EntryNotFoundError):  # the cache notes that there is none
                huggingface_hub.hf_hub_download(model.name, name, revision=model.revision)
        return Path(huggingface_hub.snapshot_download(model.name, revision=model.revision, allow_patterns=list(names)))
    except Exception as error:
        raise _unavailable(model, error) from error


def fetch(model: Checkpoint) -> Path:
    """The model's folder, downloaded if need be. Its weights have the pinned SHA-256, or else the hub's."""
    folder = cached(model) or _download(model)
    links = [path.readlink().name for path in weights(folder) if path.is_symlink()]  # the cache's name for a file
    if (expected := model.sha256 or [name for name in links if len(name) == 64]) and expected != _checksums(folder):
        raise PanDetectorError(
            f"{model.name}: the weights in {folder} are damaged, or differ from those that the model was trained on; "
            "delete them and fetch them again"
        )
    return folder


def pin(model: Pinned) -> Pinned:
    """The same model, with the revision and the weights that it has now."""
    folder = fetch(model)
    place = {"name": str(folder.resolve())} if Path(model.name).is_dir() else {"revision": folder.name}
    return model.model_copy(update={**place, "sha256": _checksums(folder)})
