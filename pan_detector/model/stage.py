"""Reading in stages: how much of a text each stage takes, and when that is enough."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from pydantic import Field

from ..signals.excerpt import Excerpt
from ..system.settings import Settings

_MOST_KEPT = 32  # windows of one text whose traces stay in memory


class Stage(Settings):
    """`windows` windows go as far as the LMs' states, and `full_windows` of those through the whole LMs.

    Reading ends here if the log-odds then lie outside `exit_bounds`.
    """

    windows: int = Field(ge=1)
    full_windows: int = Field(ge=0)
    exit_bounds: tuple[float, float] | None = None

    def excerpt(self, whole: Excerpt) -> Excerpt:
        return whole.part(whole.in_reading_order[: self.windows], whole.in_reading_order[: self.full_windows])

    def sections(self, whole: Excerpt) -> Iterator[Excerpt]:
        """All of a text, in even parts of this size. A long text's windows are copies, so memory stays flat."""
        count = len(whole.windows)
        for run in np.array_split(np.arange(count), -(-count // self.windows)) if count else ():
            windows = [whole.windows[i].unread() if count > _MOST_KEPT else whole.windows[i] for i in run]
            yield whole.part(windows, windows)


def read_in_stages(
    stages: Sequence[Stage], leanings: np.ndarray, read: Callable[[int, np.ndarray], np.ndarray]
) -> np.ndarray:
    """For each text, the stage that decides it. `read` gives a stage's log-odds for the texts that are still open.

    No text ends early on the other side from its leaning.
    """
    deciding, texts = np.zeros(len(leanings), int), np.arange(len(leanings))
    for number, stage in enumerate(stages):
        deciding[texts], z = number, read(number, texts)
        low, high = stage.exit_bounds or (-np.inf, np.inf)
        texts = texts[((low < z) & (z < high)) | (z * leanings[texts] < 0)]
    return deciding
