"""Whether a text is in English. The other signals mean something else where it is not, so that is a kind of its own."""

from .excerpt import Excerpt
from .signal import Features, Signal


class Language(Signal):
    def of(self, excerpt: Excerpt) -> Features:
        return {"foreign": float(excerpt.language not in ("en", None))}
