"""Progress on standard error: a bar on a terminal, an occasional line in a log."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
log = logging.getLogger(__name__)
SECONDS_BETWEEN_LINES = 30.0
_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


@contextmanager
def progress(task: str, total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
    """Yield a function that takes the number of items just finished."""
    if sys.stderr.isatty() and log.isEnabledFor(logging.INFO):
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
        with Progress(*columns, TimeRemainingColumn(), console=Console(stderr=True), redirect_stdout=False) as bar:
            row = bar.add_task(task, total=total, completed=done)
            yield lambda count: bar.advance(row, count)
        return

    started = reported = time.monotonic()
    at_start = done

    def advance(count: int) -> None:
        nonlocal done, reported
        done += count
        now = time.monotonic()
        if done >= total:
            log.info("%s: %d/%d in %s", task, done, total, timedelta(seconds=round(now - started)))
        elif now - reported >= SECONDS_BETWEEN_LINES and done > at_start:
            left = (now - started) / (done - at_start) * (total - done)
            log.info("%s: %d/%d, about %s left", task, done, total, timedelta(seconds=round(left)))
            reported = now

    yield advance


@contextmanager
def checking(check: Callable[[], None]) -> Iterator[None]:
    """In this block, `chunked` calls `check` before each chunk. By raising, it ends work that is no longer wanted."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def chunked(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        _check.get()()
        yield chunk
