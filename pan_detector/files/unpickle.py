"""Reading other people's pickles without running their code."""

import pickle
from pathlib import Path
from typing import Any


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module in ("builtins", "__builtin__") and name == "set":
            return set
        raise pickle.UnpicklingError(f"refused to load {module}.{name}")


def load_plain(path: Path) -> Any:
    """Strings, numbers and containers only."""
    with path.open("rb") as file:
        return _PlainUnpickler(file).load()
