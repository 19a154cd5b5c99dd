"""A model folder: saving it, checking it, loading it. Nothing in it is code or a pickle."""

from __future__ import annotations

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xgboost
from safetensors import numpy as safetensors

from .baselines.tfidf import Tfidf
from .errors import PanDetectorError, first_line
from .exagpt.datastore import Datastore
from .files.checksums import checksums, sha256
from .files.writing import write_bytes, write_json
from .heads import Classifier
from .manifest import NAME, Manifest
from .signals import SIGNALS
from .signals.linear import Linear

_LINEAR_SIGNALS = ("probe", "ngrams")
_FINGERPRINTS = "fingerprints.safetensors"


def _check(folder: Path, manifest: Manifest) -> None:
    for name, expected in manifest.files.items():
        path = folder.joinpath(*(part for part in name.split("/") if part != ".."))
        if not path.is_file():
            raise PanDetectorError(f"{path}: missing from the model folder")
        if sha256(path) != expected:
            is_pointer = path.stat().st_size < 200 and path.read_bytes().startswith(b"version https://git-lfs")
            cause = "a Git LFS pointer, not the file" if is_pointer else "damaged: its SHA-256 is not the manifest's"
            raise PanDetectorError(f"{path}: {cause}")
    if unknown := set(manifest.pipeline.signals) - set(SIGNALS):
        raise PanDetectorError(f"{folder}: the signal {min(unknown)!r} needs a later pan-detector")


@dataclass(frozen=True)
class Bundle:
    manifest: Manifest
    classifiers: dict[str, Classifier]
    linear: dict[str, Linear]
    datastore: Datastore | None
    fingerprints: np.ndarray  # of the training texts
    tfidf: Tfidf | None
    roberta: Path | None  # a Hugging Face folder

    @property
    def checksum(self) -> str:
        return hashlib.sha256(self.manifest.model_dump_json().encode()).hexdigest()[:16]

    def save(self, folder: Path) -> None:
        """`folder` is empty."""
        for name, classifier in self.classifiers.items():
            if classifier.trees is not None:
                write_bytes(folder / f"{name}.ubj", [bytes(classifier.trees.save_raw("ubj"))])
        for name, model in self.linear.items():
            model.save(folder / f"{name}.safetensors")
        if self.datastore:
            self.datastore.save(folder)
        if self.tfidf:
            self.tfidf.save(folder / "tfidf.json")
        if self.roberta:
            shutil.copytree(self.roberta, folder / "roberta")
        write_bytes(folder / _FINGERPRINTS, [safetensors.save({"fingerprints": self.fingerprints})])
        files = checksums(folder)
        write_json(folder / NAME, self.manifest.model_copy(update={"files": files}).model_dump(mode="json"))

    @classmethod
    def load(cls, folder: Path) -> Bundle:
        manifest = Manifest.read(folder)
        _check(folder, manifest)
        signals = manifest.pipeline.signals

        def trees(name: str) -> xgboost.Booster:
            return xgboost.Booster({"nthread": 1}, model_file=bytearray((folder / f"{name}.ubj").read_bytes()))

        try:
            return cls(
                manifest,
                {name: Classifier(h, trees(name) if h.tree_features else None) for name, h in manifest.heads.items()},
                {name: Linear.load(folder / f"{name}.safetensors") for name in _LINEAR_SIGNALS if name in signals},
                Datastore.load(folder, manifest.pipeline.spans) if "exagpt" in signals else None,
                safetensors.load_file(folder / _FINGERPRINTS)["fingerprints"],
                Tfidf.load(folder / "tfidf.json") if "tfidf" in manifest.heads else None,
                (folder / "roberta").resolve() if "roberta" in manifest.heads else None,
            )
        except Exception as error:  # each library has its own
            raise PanDetectorError(f"{folder}: the model folder is damaged: {first_line(error)}") from error
