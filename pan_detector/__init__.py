"""Tell LLM-written text from human text, and show the evidence.

The names in `__all__` are the public interface. Every module below is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import PanDetectorError

if TYPE_CHECKING:
    from .detector import Detector
    from .results import Comparison, Document, Explanation, Score

__version__ = "0.6.0"
__all__ = ["Comparison", "Detector", "Document", "Explanation", "PanDetectorError", "Score"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that commands without a model start at once."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".detector" if name == "Detector" else ".results", __name__), name)
