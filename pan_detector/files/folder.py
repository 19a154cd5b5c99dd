"""A folder whose files have known checksums. Each file is checked when it is opened."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from safetensors import numpy as safetensors

from ..errors import PanDetectorError
from .checksums import sha256


def inside(folder: Path, name: str) -> Path:
    """No name can lead out of the folder."""
    return folder.joinpath(*(part for part in name.split("/") if part != ".."))


@dataclass(frozen=True)
class Folder:
    """Files `in_memory` stand in for those of the same name, or beside them."""

    path: Path
    checksums: Mapping[str, str] = field(default_factory=dict)  # SHA-256 by name
    in_memory: Mapping[str, bytes] = field(default_factory=dict)

    def __contains__(self, name: str) -> bool:
        return name in self.checksums or name in self.in_memory

    def checked(self, name: str) -> Path:
        """The path of a file, or of a subfolder."""
        for listed in [own for own in self.checksums if own.startswith(f"{name}/")] or [name]:
            path = inside(self.path, listed)
            if not path.is_file():
                raise PanDetectorError(f"{path}: missing from the model folder")
            if sha256(path) != self.checksums.get(listed):
                is_pointer = path.stat().st_size < 200 and path.read_bytes().startswith(b"version https://git-lfs")
                damaged = "damaged: its SHA-256 is not the manifest's"
                raise PanDetectorError(f"{path}: {'a Git LFS pointer, not the file' if is_pointer else damaged}")
        return inside(self.path, name)

    def read(self, name: str) -> bytes:
        return self.in_memory.get(name) or self.checked(name).read_bytes()

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        return safetensors.load(self.read(name))

    def copy_to(self, other: Path) -> None:
        for name in {*self.checksums, *self.in_memory}:
            inside(other, name).parent.mkdir(parents=True, exist_ok=True)
            if name in self.in_memory:
                inside(other, name).write_bytes(self.in_memory[name])
            else:
                shutil.copyfile(self.checked(name), inside(other, name))
