"""Names for inputs that lie in several folders."""

import re
from collections.abc import Collection
from pathlib import PurePath


def common_folder(folders: Collection[PurePath]) -> PurePath | None:
    """Of absolute paths. Those on two of Windows' drives have none."""
    first = next(iter(folders), PurePath())
    return next((up for up in (first, *first.parents) if all(folder.is_relative_to(up) for folder in folders)), None)


def name_below(root: PurePath | None, path: PurePath) -> PurePath:
    """Without a root, the drive's letter or the network share becomes the first folder."""
    return path.relative_to(root) if root else PurePath(*re.findall(r"[\w$][\w$.-]*", path.drive), *path.parts[1:])
