"""FAISS indexes: which kind, on which device, and their files."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeGuard

import faiss
import numpy as np

from ..files.writing import write_bytes
from .settings import SpanSettings

_FLAT_UP_TO = 20_000


def list_count(spans: int) -> int:
    """The power of two nearest to 2 √spans; for a large store, whose building it slows, to half of that."""
    return int(2 ** round(np.log2(np.sqrt(max(spans, 1)) * (2 if spans < 1_000_000 else 1))))


def empty(spans: int, width: int, settings: SpanSettings) -> faiss.Index:
    """Both quantisers take two bits for each dimension."""
    codes = f"PQ{width // 2}x4fs" if settings.index == "fast-scan" else f"PQ{width // 4}x8np"
    kind = "IDMap,Flat" if spans <= _FLAT_UP_TO else f"IVF{list_count(spans)},{codes}"
    return faiss.index_factory(width, kind, faiss.METRIC_INNER_PRODUCT)


@cache
def _gpu_resources() -> Any:
    return faiss.StandardGpuResources()


def uses_gpu(gpu: int | None, settings: SpanSettings) -> TypeGuard[int]:
    """faiss-cpu sees no GPUs, and fast-scan has no GPU version."""
    return gpu is not None and settings.index == "ivf-pq" and faiss.get_num_gpus() > gpu


def to_gpu(index: faiss.Index, gpu: int) -> faiss.Index:
    return faiss.index_cpu_to_gpu(_gpu_resources(), gpu, index)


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
