"""A process for each core, for work that spends much of its time in Python itself."""

import pickle
from collections.abc import Sequence
from functools import cache
from typing import Any

from threadpoolctl import threadpool_limits

from ..system.threads import threads
from .executor import Executor, Item, Result, Work

_FEWEST_ITEMS = 400  # a run's first so many take less time than starting the processes does
_work: Any = None  # in a worker


def _start(work: bytes) -> None:
    global _work
    _work = pickle.loads(work)


def _run(items: Sequence[Any]) -> Any:
    return _work(items)


class Processes(Executor):
    """This process takes a share of the work too."""

    def __init__(self) -> None:
        self.workers = threads()

    def spread(self, work: Work[Item, Result]) -> Work[Item, Result]:
        done = 0

        @cache
        def pool() -> Any:
            from joblib.externals.loky import ProcessPoolExecutor

            one_core = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
            return ProcessPoolExecutor(
                self.workers - 1, initializer=_start, initargs=[pickle.dumps(work)], env=one_core
            )

        def in_processes(items: Sequence[Item]) -> list[Result]:
            nonlocal done
            done += len(items)
            size = max(-(-len(items) // (1 if done < _FEWEST_ITEMS else self.workers)), 1)
            others = [pool().submit(_run, items[i : i + size]) for i in range(size, len(items), size)]
            with threadpool_limits(1):  # on a busy machine, NumPy's own threads mostly wait for each other
                return work(items[:size]) + [result for own in others for result in own.result()]

        return in_processes
