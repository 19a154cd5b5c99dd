"""One single-thread worker for each core.

The workers are threads: they share the weights, end with the process, and leave Python's lock free while torch,
FAISS or a compiled loop computes.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_own = threading.local()


@cache
def threads() -> int:
    """OMP_NUM_THREADS as it was set at the first call, or else the CPUs that this process can really use."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdigit() and int(asked):
        return int(asked)
    import joblib

    return int(joblib.cpu_count())


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """By process, since a fork has none of its parent's threads."""
    return ThreadPoolExecutor(threads(), "pan-detector")


def _use_one_core() -> None:
    """OpenMP keeps this count for each thread. torch also hands it to later threads, so that is put back."""
    if (torch := sys.modules.get("torch")) and not getattr(_own, "is_set", False):
        with _setting:
            usual = torch.get_num_threads()
            torch.set_num_threads(1)
            restoring = threading.Thread(target=torch.set_num_threads, args=[usual])
            restoring.start()
            restoring.join()
        _own.is_set = True
    if limit := getattr(sys.modules.get("faiss"), "omp_set_num_threads", None):
        limit(1)


_setting = threading.Lock()


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """The results in order. `function` must not call this again."""

    def run(item: Item) -> Result:
        _use_one_core()
        return function(item)

    return list(_pool(os.getpid()).map(run, items))
