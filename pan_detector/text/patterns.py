"""Regular expressions that are compiled at their first use. A text needs few, and all would take a quarter second."""

from typing import Any, cast

import regex


class _Lazy:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(regex.compile(self.pattern), name))
        return found


def lazy(pattern: str) -> regex.Pattern[str]:
    return cast("regex.Pattern[str]", _Lazy(pattern))
