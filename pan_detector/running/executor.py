"""Where slow work runs: in this process, or on a Ray cluster."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from ..networks.hardware import Hardware

Item = TypeVar("Item")
Result = TypeVar("Result")
Work = Callable[[Sequence[Item]], list[Result]]


class Executor:
    """Runs work in this process."""

    workers = 1

    def place(self, device: str) -> None:
        """Put the workers where this device is."""

    def spread(self, work: Work[Item, Result]) -> Work[Item, Result]:
        """`work` can be pickled, and gives one result for each item, in order."""
        return work


def _choose(device: str, precision: str, _: Sequence[None]) -> list[Hardware]:
    return [Hardware.choose(device, precision)]


def hardware_of(executor: Executor, device: str, precision: str) -> Hardware:
    """What one worker chooses. All then use it, so that their answers agree."""
    executor.place(device)
    return executor.spread(partial(_choose, device, precision))([None])[0]
