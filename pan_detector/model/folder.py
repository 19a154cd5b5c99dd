"""A model folder: sealing it and loading it. Nothing in it is code or a pickle."""

import json
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors import numpy as safetensors

from ..errors import PanDetectorError, first_line
from ..files.checksums import checksums, sha256
from ..files.folder import Folder
from ..files.places import default_model, packaged
from ..files.writing import write_bytes, write_json
from ..networks.hardware import Hardware
from ..networks.loading import Lazy
from ..networks.reader import Reader
from ..signals import SIGNALS
from ..signals.signal import Context, Signal
from ..text.vocabulary import vocabulary
from .manifest import FINGERPRINTS, FORMAT, NAME, OTHERS, WORDS, Manifest, read_manifest
from .model import Model


def locate(model: Path | None) -> Path:
    """`default` names the shipped model, unless there is such a folder."""
    if model is None:
        return default_model()
    return packaged("models/default") if model == Path("default") and not model.exists() else model


def is_model(folder: Path) -> bool:
    return (folder / NAME).is_file() and (folder / FINGERPRINTS).is_file()


def seal(folder: Path, manifest: Manifest, fingerprints: np.ndarray) -> None:
    """Write the manifest. Whatever lies in `folder` by now becomes part of the model."""
    write_bytes(folder / FINGERPRINTS, [safetensors.save({"fingerprints": fingerprints})])
    write_json(folder / NAME, manifest.model_dump(mode="json") | {"files": checksums(folder, but=NAME)})


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except PanDetectorError:
        raise
    except Exception as error:  # each library has its own
        raise PanDetectorError(f"{path}: the model folder is damaged: {first_line(error)}") from error


def open_folder(path: Path) -> tuple[Manifest, Folder]:
    """In today's format."""
    content = read_manifest(path)
    with _reading(path):
        folder = Folder(path, content["files"])
        if content["format"] < FORMAT:
            from .upgrade import upgraded

            content, folder = upgraded(content, folder)
    manifest = Manifest.checked(content, path / NAME)
    if unknown := set(manifest.pipeline.signals) - set(SIGNALS):
        raise PanDetectorError(f"{path}: the signal {min(unknown)!r} needs a later pan-detector")
    return manifest, folder


class _Signals(dict[str, Signal]):
    """Each loads when it is first needed. The first that has a network has the hardware chosen."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def __missing__(self, name: str) -> Signal:
        reader = self.context.reader
        if SIGNALS[name].has_network and not reader.hardware.is_chosen:
            reader.hardware = Hardware.choose(reader.hardware.name, reader.hardware.precision)
        with _reading(self.context.folder.path):
            return self.setdefault(name, SIGNALS[name].type.load(self.context))


def _check_methods(methods: Collection[str], path: Path, manifest: Manifest) -> None:
    for method in methods:
        if method not in manifest.heads and method not in ("fused", "fast", *SIGNALS):
            raise PanDetectorError(f"{method!r} is not a method of a model: use {', '.join(manifest.heads)}")
        if method not in manifest.heads:
            raise PanDetectorError(
                f"{path} cannot serve the method {method!r}, which needs a model that was trained with it "
                f"(docs/baselines.md says how): it has {', '.join(manifest.heads)}"
            )
        if not all(SIGNALS[name].is_installed for name in manifest.heads[method].signals):
            raise PanDetectorError(f"the method {method!r} needs pan-detector's `baselines` extra")


def load(
    path: Path,
    methods: Collection[str],
    hardware: Hardware,
    cache: Path | None = None,
    choose: Callable[[str, str], Hardware] = Hardware.choose,
) -> Model:
    """All that these methods could lack for English is checked here. The networks load when they are first needed."""
    manifest, folder = open_folder(path)
    _check_methods(methods, path, manifest)
    pipeline, names = manifest.pipeline, {name for method in methods for name in manifest.heads[method].signals}
    if any(SIGNALS[name].has_network for name in names) and not hardware.is_chosen:
        hardware = choose(hardware.name, hardware.precision)
    reader = Reader(pipeline.lms, hardware, cache)
    signals = _Signals(Context(folder, reader, pipeline.spans, pipeline.encoder))
    with _reading(path):
        words, fingerprints = json.loads(folder.read(WORDS)), folder.arrays(FINGERPRINTS)["fingerprints"]
        model = Model(manifest, folder, signals, reader, vocabulary(words), fingerprints)
    model.fetch(methods)
    if (others := path / OTHERS / NAME).is_file():
        return replace(model, others=Lazy(load, others.parent, (), hardware, cache), others_checksum=sha256(others))
    return model
