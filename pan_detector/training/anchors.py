"""A sample of a model's training inputs, as numbers. Adapting tries not to change their scores."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from safetensors import numpy as safetensors

from ..files.folder import Folder
from ..files.writing import write_bytes
from ..model.manifest import ANCHORS
from ..signals.probe import Probe
from .rows import Rows

MOST = 1000  # rows from one training run

# For the probe and for each method: an array from the first training, and one from each adaptation.
Anchors = dict[str, list[np.ndarray]]


def mean_states(rows: Rows, probe: Probe) -> np.ndarray:
    """Of each row's first window."""
    windows = (excerpt.windows[0] for excerpt in rows.excerpts)
    return np.array([np.concatenate([own.traces[lm].floats().mean(0) for lm in probe.networks]) for own in windows])


def save(folder: Path, anchors: Anchors) -> None:
    arrays = {
        f"{name}/{run}": np.ascontiguousarray(x[:: -(-len(x) // MOST)], np.float16 if name == "probe" else np.float32)
        for name, runs in anchors.items()
        for run, x in enumerate(runs)
    }
    write_bytes(folder / ANCHORS, [safetensors.save(arrays)])


def load(folder: Folder) -> Anchors:
    found = defaultdict(list)
    for key, x in sorted(folder.arrays(ANCHORS).items()):
        found[key.partition("/")[0]].append(x.astype(float))
    return found
