"""Where slow work runs: in this process, or on a Ray cluster."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Work = Callable[[Sequence[Item]], list[Result]]


class Executor(Protocol):
    @property
    def workers(self) -> int: ...

    def spread(self, make: Callable[[], Work[Item, Result]]) -> Work[Item, Result]:
        """`make` can be pickled, and each worker calls it once. Its work gives one result for each item, in order."""


class Local:
    workers = 1

    def spread(self, make: Callable[[], Work[Item, Result]]) -> Work[Item, Result]:
        return make()


def connect(ray: str | None) -> Executor:
    if ray is None:
        return Local()
    from .cluster import Cluster

    return Cluster(ray)
