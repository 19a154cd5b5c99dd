"""Loading networks: late, and through transformers quietly and without running a model's own code."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from ..errors import PanDetectorError, first_line
from .spec import Checkpoint

# While it loads, transformers changes torch's defaults for the whole process.
LOADING = threading.RLock()
Loaded = TypeVar("Loaded")


class Lazy(Generic[Loaded]):
    """Something that loads when it is first asked for. A pickled copy loads its own."""

    def __init__(self, load: Callable[..., Loaded], *arguments: object) -> None:
        self.load, self.arguments = load, arguments
        self.loaded: Loaded | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Lazy, (self.load, *self.arguments)

    def __call__(self) -> Loaded:
        if self.loaded is None:
            with LOADING:
                if self.loaded is None:
                    self.loaded = self.load(*self.arguments)
        return self.loaded


def load(kind: str, model: Checkpoint, **options: Any) -> Any:
    """`kind` names one of transformers' Auto classes."""
    from .hub import fetch

    folder = fetch(model)
    if kind.startswith("AutoModel"):
        # On a GPU, .train() would fetch compiled kernels from the hub, and their results may carry no gradient.
        options["use_kernels"] = False
    with LOADING:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            return getattr(transformers, kind).from_pretrained(
                folder, local_files_only=True, trust_remote_code=False, **options
            )
        except Exception as error:  # each file format has errors of its own
            raise PanDetectorError(f"{model.name}: cannot be loaded from {folder}: {first_line(error)}") from error
