"""FAISS indexes: which kind, on which device, and their files."""

import threading
from contextlib import nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeGuard
from weakref import WeakSet

import faiss
import numpy as np
import torch

from ..files.writing import write_bytes
from .settings import SpanSettings

_FLAT_UP_TO = 20_000
_GPU_CODE_BYTES = (1, 2, 3, 4, 8, 12, 16, 20, 24, 28, 32, 40, 48)  # larger ones overflow its shared memory
_GPU_LOCK = threading.Lock()  # GPU indexes share one scratch memory, so even searches must take turns
_on_gpu: WeakSet[faiss.Index] = WeakSet()  # the type does not tell: an IDMap may hold a GPU index


def list_count(spans: int) -> int:
    """The power of two nearest to 2 √spans; for a large store, whose building it slows, to half of that."""
    return int(2 ** round(np.log2(np.sqrt(max(spans, 1)) * (2 if spans < 1_000_000 else 1))))


def empty(spans: int, width: int, settings: SpanSettings) -> faiss.Index:
    """Both quantisers take two bits for each dimension. They blur a vector's length, which distance forgives."""
    codes = f"PQ{width // 2}x4fs" if settings.index == "fast-scan" else f"PQ{width // 4}x8np"
    kind = "IDMap,Flat" if spans <= _FLAT_UP_TO else f"IVF{list_count(spans)},{codes}"
    return faiss.index_factory(width, kind, faiss.METRIC_L2)


def search(index: faiss.Index, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The cosines and ids of the nearest spans, by either metric."""
    with _GPU_LOCK if index in _on_gpu else nullcontext():
        found, ids = index.search(queries, count)
    return 1 - found / 2 if index.metric_type == faiss.METRIC_L2 else found, ids


@cache
def _gpu_resources() -> Any:
    return faiss.StandardGpuResources()


def uses_gpu(gpu: int | None, settings: SpanSettings, width: int) -> TypeGuard[int]:
    """faiss-cpu sees no GPUs. faiss-gpu has no fast-scan, no code for cards before Volta, and few sizes of code."""
    if gpu is None or settings.index != "ivf-pq" or faiss.get_num_gpus() <= gpu:
        return False
    return width // 4 in _GPU_CODE_BYTES and torch.cuda.get_device_capability(gpu) >= (7, 0)


def to_gpu(index: faiss.Index, gpu: int) -> faiss.Index:
    with _GPU_LOCK:
        _on_gpu.add(moved := faiss.index_cpu_to_gpu(_gpu_resources(), gpu, index))
    return moved


def copy(index: faiss.Index) -> faiss.Index:
    """One that owns its memory, and so can grow."""
    return faiss.deserialize_index(faiss.serialize_index(index))


def save(index: faiss.Index, path: Path) -> None:
    write_bytes(path, [faiss.serialize_index(index).tobytes()])


def load(path: Path) -> faiss.Index:
    """Memory-mapped where FAISS can do that; it cannot open every path that Python can."""
    with suppress(RuntimeError, TypeError):
        return faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC)
    return faiss.deserialize_index(np.fromfile(path, np.uint8))
