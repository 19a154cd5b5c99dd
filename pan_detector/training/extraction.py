"""The slow step: the training texts through the LMs, by way of the trace cache."""

import logging
import shutil
import time
from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path

from ..networks.reader import Reader
from ..networks.trace import Depth, Trace, Window
from ..running.executor import Executor
from ..system.progress import chunked, progress

log = logging.getLogger(__name__)
_TASKS = {Depth.STATES: "Reading windows with the first stage", Depth.STATISTICS: "Reading windows with the whole LMs"}


def _trace(reader: Reader, depth: Depth, windows: Sequence[Window]) -> list[dict[str, Trace]]:
    copies = [window.unread() for window in windows]
    reader.read(copies, depth)
    return [window.traces for window in copies]


def _estimate(done: Sequence[Window], seconds: float, left: int, cache: Path) -> None:
    size = sum(t.statistics.nbytes + t.states.nbytes for window in done for t in window.traces.values())
    size, time_left = size * left // len(done), timedelta(seconds=round(seconds / len(done) * left))
    log.info("The other %d windows will take about %s, and %.2f GB in %s", left, time_left, size / 1e9, cache)
    if size > (free := shutil.disk_usage(cache).free):
        log.warning("%s has only %.2f GB free; see --cache and --max-texts", cache, free / 1e9)


def extract(windows: Sequence[Window], depth: Depth, reader: Reader, executor: Executor, hold: bool = True) -> None:
    """What `reader.read` does, on the executor's workers. Windows that do not `hold` traces leave them in the cache."""
    if not (missing := reader.recall(windows, depth) if hold else [own for own in windows if not reader.has_kept(own)]):
        return
    trace = executor.spread(partial(_trace, Reader(reader.lms, reader.hardware), depth))
    size = 4 * reader.hardware.chunk * executor.workers
    with progress(_TASKS[depth], len(windows), len(windows) - len(missing)) as advance:
        for number, chunk in enumerate(chunked(missing, size)):
            started, chunk = time.monotonic(), chunk if hold else [window.unread() for window in chunk]
            for window, traces in zip(chunk, trace(chunk), strict=True):
                window.traces |= traces
            reader.keep(chunk)
            advance(len(chunk))
            if number == 0 and len(missing) > size and reader.cache:
                _estimate(chunk, time.monotonic() - started, len(missing) - size, reader.cache)
