"""Requests wait their turn at one thread, and those that wait together share a batch."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event
from typing import Any

from fastapi import HTTPException, Request

from ..system.progress import checking

log = logging.getLogger(__name__)
_Job = tuple[Sequence[Any], Future[list[Any]], Event]  # the event says that nobody waits for it any more


class Batcher:
    """`work` takes up to `size` items and gives a result for each. At most `room` requests wait or run."""

    def __init__(self, work: Callable[[list[Any]], list[Any]], size: int, room: int) -> None:
        self.work, self.size, self.room = work, size, room
        self.requests = 0
        self.jobs: deque[_Job] = deque()
        self.thread = ThreadPoolExecutor(1)

    def _answer(self, jobs: list[_Job]) -> None:
        def still_wanted() -> None:
            if all(gone.is_set() for _, _, gone in jobs):
                raise HTTPException(499, "The client has gone.")

        try:
            with checking(still_wanted):
                results = iter(self.work([item for items, _, _ in jobs for item in items]))
        except Exception as error:
            if len(jobs) > 1:  # so that one request's failure costs only itself
                for job in jobs:
                    self._answer([job])
            elif isinstance(error, HTTPException):
                jobs[0][1].set_exception(error)
            else:
                log.error("A request failed with %s", type(error).__name__)  # its message could quote the text
                cause = f"The detector failed on this text ({type(error).__name__})"
                jobs[0][1].set_exception(HTTPException(500, f"{cause}. Try a shorter part, or tell whoever runs it."))
        else:
            for items, future, _ in jobs:
                future.set_result([next(results) for _ in items])

    def _next_batch(self) -> None:
        jobs, free = [], self.size
        while self.jobs and len(self.jobs[0][0]) <= free:
            items, future, gone = self.jobs.popleft()
            if future.set_running_or_notify_cancel():
                jobs.append((items, future, gone))
                free -= len(items)
        if jobs:
            self._answer(jobs)

    async def run(self, items: Sequence[Any], request: Request) -> list[Any]:
        """A long request queues again for each batch, so that short ones get in between."""
        if self.requests >= self.room:
            raise HTTPException(503, "The server is busy. Try again in a few seconds.", {"Retry-After": "5"})
        self.requests += 1
        gone = Event()
        try:
            results = []
            for start in range(0, len(items), self.size):
                future: Future[list[Any]] = Future()
                self.jobs.append((items[start : start + self.size], future, gone))
                self.thread.submit(self._next_batch)
                answer = asyncio.wrap_future(future)
                while not answer.done():
                    if await request.is_disconnected():
                        answer.cancel()
                        raise HTTPException(499, "The client has gone.")
                    await asyncio.wait([answer], timeout=0.5)
                results += answer.result()
            return results
        except asyncio.CancelledError:
            self.jobs.clear()
            raise HTTPException(503, "The server is stopping.", {"Retry-After": "60"}) from None
        finally:
            gone.set()
            self.requests -= 1
