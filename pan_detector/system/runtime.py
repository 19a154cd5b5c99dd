"""Process-wide settings of threads and memory. They must be made before the numeric libraries load."""

import ctypes
import os
import sys
import tempfile
from functools import cache

from .threads import threads

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


@cache
def prepare() -> None:
    """Call this first, and then choose the hardware: torch's OpenMP runtime must load before FAISS's and XGBoost's."""
    count = threads()  # settles the number of workers, before OMP_NUM_THREADS is set below
    if sys.platform == "darwin":
        # The three wheels each bundle libomp, and several copies are safe only if none starts threads of its own.
        os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "TRUE")
        count = 1
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, str(count))
    for name in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
        os.environ.setdefault(name, "32")  # oneDNN would keep a megabyte for each of a thousand shapes of batch
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # glibc would hand each activation back to the kernel, and fault it in again for the next layer.
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 256 << 20)
    try:
        tempfile.gettempdir()
    except FileNotFoundError:  # a read-only container, where torch would fail on asking for the folder's name
        tempfile.tempdir = "/tmp"


def release_memory() -> None:
    """Hand back the free pages inside glibc's heaps. Logits leave holes there that later logits do not fit."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
