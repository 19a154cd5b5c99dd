"""Model-written texts that come with the package, in genres where no publisher has any by a recent model.

Claude wrote them for this project in December 2026. Each file has one text on each line, and none reports a fact.
"""

from collections.abc import Iterator
from pathlib import Path

from ..wider.work import Work

_GENRES = {
    "answers": "forum",
    "blogs": "forum",
    "email": "forum",
    "letters": "forum",
    "posts": "forum",
    "reviews": "review",
    "news": "news",
    "encyclopedia": "encyclopedia",
    "health": "health",
    "technical": "technical",
    "legal": "legal",
    "reports": "report",
}


def read() -> Iterator[Work]:
    for name, genre in _GENRES.items():
        for text in Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines():
            yield Work(text, f"written-{name}", genre, text, "claude-2026", "recent")
