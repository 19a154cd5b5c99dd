"""Spreading work over a Ray cluster. Nodes share no disk; each needs this release of the package."""

import logging
import os
import uuid
from collections.abc import Sequence
from typing import Any

from .. import __version__
from ..errors import ClusterError, PanDetectorError, first_line
from ..system import runtime
from .executor import Executor, Item, Result, Work

_MOST_CORES = 4  # for one worker, whose threads share its weights; more would wait for Python's lock
_RETRIES = 10
_made: dict[str, Any] = {}  # in a worker: the work that it was last given


def _run(key: str, work: list[Any], version: str, items: Sequence[Any]) -> Any:
    """A task. `work` holds a reference, so that only a worker's first task fetches it."""
    import ray

    if version != __version__:
        raise PanDetectorError(f"a Ray node has pan-detector {__version__}, and the driver has {version}")
    if key not in _made:
        _made.clear()
        runtime.prepare()
        _made[key] = ray.get(work[0])
    return _made[key](items)


class Cluster(Executor):
    """Work goes out as tasks, which Ray runs again elsewhere if their worker or node dies."""

    def __init__(self, address: str) -> None:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            import ray
        except ImportError:
            raise PanDetectorError("--ray needs Ray: install pan-detector with its `ray` extra") from None
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, ignore_reinit_error=True)
        except Exception as error:  # gRPC and Ray each have their own
            raise PanDetectorError(f"--ray {address}: cannot connect: {first_line(error)}") from error
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        self._cores = [int(node["CPU"]) for node in nodes if node.get("CPU", 0) >= 1]
        if not self._cores:
            raise PanDetectorError(f"--ray {address}: the cluster has no CPUs")
        self._gpus = int(sum(node.get("GPU", 0) for node in nodes))
        self._ray: Any = ray
        self.place("auto")

    def place(self, device: str) -> None:
        """One worker for each GPU; or, without GPUs or on the CPU, workers on all the cores."""
        gpus = 0 if device.startswith("cpu") else self._gpus
        share = 1 if gpus else min(*self._cores, _MOST_CORES)
        self.workers = gpus or sum(count // share for count in self._cores)
        # max_calls=0 keeps a GPU's worker, and its LMs, from one task to the next.
        self._task = self._ray.remote(num_cpus=share, num_gpus=min(gpus, 1), max_calls=0, max_retries=_RETRIES)(_run)

    def spread(self, work: Work[Item, Result]) -> Work[Item, Result]:
        ray, key = self._ray, uuid.uuid4().hex
        stored = [ray.put(work)]

        def in_tasks(items: Sequence[Item]) -> list[Result]:
            size = max(-(-len(items) // self.workers), 1)
            parts = (list(items[i : i + size]) for i in range(0, len(items), size))
            try:
                results = ray.get([self._task.remote(key, stored, __version__, part) for part in parts])
            except ray.exceptions.RayTaskError as error:
                raise PanDetectorError(first_line(error.cause)) from error
            except ray.exceptions.RayError as error:
                raise ClusterError(f"the Ray cluster failed: {first_line(error)}") from error
            return [result for part in results for result in part]

        return in_tasks


def connect(ray: str | None) -> Executor:
    return Executor() if ray is None else Cluster(ray)
