"""A model folder: saving it, checking it, loading it. Nothing in it is code or a pickle."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import numpy as safetensors

from ..errors import PanDetectorError, first_line
from ..files.checksums import checksums, sha256
from ..files.places import default_model, packaged
from ..files.writing import write_bytes, write_json
from ..networks.hardware import Hardware
from ..networks.hub import fetch
from ..networks.reader import Reader
from ..networks.trace import Depth
from ..signals import SIGNALS
from ..signals.signal import Context
from .manifest import NAME, SPANS, Contents, read_manifest
from .model import Model

_FINGERPRINTS = "fingerprints.safetensors"


def locate(model: Path | None) -> Path:
    """`default` names the shipped model, unless there is such a folder."""
    if model is None:
        return default_model()
    return packaged("models/default") if model == Path("default") and not model.exists() else model


def is_model(folder: Path) -> bool:
    return (folder / NAME).is_file() and (folder / _FINGERPRINTS).is_file()


def seal(folder: Path, manifest: Mapping[str, Any], fingerprints: np.ndarray) -> None:
    """Write the manifest. Whatever lies in `folder` by now becomes part of the model."""
    write_bytes(folder / _FINGERPRINTS, [safetensors.save({"fingerprints": fingerprints})])
    write_json(folder / NAME, {**manifest, "files": checksums(folder, but=NAME)})


def file_in(folder: Path, name: str) -> Path:
    """The path of a file that a manifest lists. No name can lead out of the folder."""
    return folder.joinpath(*(part for part in name.split("/") if part != ".."))


def _check(folder: Path, manifest: Contents) -> None:
    for name, expected in manifest.files.items():
        path = file_in(folder, name)
        if not path.is_file():
            raise PanDetectorError(f"{path}: missing from the model folder")
        if sha256(path) != expected:
            is_pointer = path.stat().st_size < 200 and path.read_bytes().startswith(b"version https://git-lfs")
            cause = "a Git LFS pointer, not the file" if is_pointer else "damaged: its SHA-256 is not the manifest's"
            raise PanDetectorError(f"{path}: {cause}")
    if unknown := set(manifest.pipeline.signals) - set(SIGNALS):
        raise PanDetectorError(f"{folder}: the signal {min(unknown)!r} needs a later pan-detector")


def _signals_of(methods: Collection[str], folder: Path, manifest: Contents) -> set[str]:
    for method in methods:
        if method not in manifest.heads and method not in ("fused", "fast", *SIGNALS):
            raise PanDetectorError(f"{method!r} is not a method of a model: use {', '.join(manifest.heads)}")
        if method not in manifest.heads:
            raise PanDetectorError(
                f"{folder} cannot serve the method {method!r}, which needs a model that was trained with it "
                f"(docs/baselines.md says how): it has {', '.join(manifest.heads)}"
            )
        if not all(SIGNALS[name].is_installed for name in manifest.heads[method].signals):
            raise PanDetectorError(f"the method {method!r} needs pan-detector's `baselines` extra")
    return {name for method in methods for name in manifest.heads[method].signals}


def _kind(content: Mapping[str, Any]) -> type[Model]:
    if content["format"] == 1:
        from .format1 import Format1Model

        return Format1Model
    return Model


def load(
    folder: Path, methods: Collection[str], hardware: Hardware, cache: Path | None = None, evidence: bool = False
) -> Model:
    """With the signals of these methods, and perhaps those that its evidence comes from.

    Everything that could be missing is checked here. The networks load when they are first needed.
    """
    content = read_manifest(folder)
    kind = _kind(content)
    manifest = kind.manifest_of(content, folder / NAME)
    _check(folder, manifest)
    pipeline = manifest.pipeline
    names = _signals_of(methods, folder, manifest)
    if evidence:
        names |= {SPANS, *(manifest.passages.signals if manifest.passages else ())} & set(pipeline.signals)
    context = Context(Reader(pipeline.lms, pipeline.encoder, hardware, cache), pipeline.spans)
    try:
        signals = {name: kind.load_signal(name, folder, manifest, context) for name in sorted(names)}
        fingerprints = safetensors.load_file(folder / _FINGERPRINTS)["fingerprints"]
        model = kind(kind.completed(manifest, folder), signals, context.reader, fingerprints)
    except Exception as error:  # each library has its own
        raise PanDetectorError(f"{folder}: the model folder is damaged: {first_line(error)}") from error
    depth = max((signal.needs for signal in signals.values()), default=Depth.WORDS)
    lms = (lm for lm in pipeline.lms if depth is Depth.STATISTICS or (depth and lm.layers))
    for checkpoint in (pipeline.encoder or pipeline.lms[0], *lms):
        fetch(checkpoint)
    return model
