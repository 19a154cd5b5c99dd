"""Remembering where the corpus was written, so that evidence can quote the sources that are not fetched for it."""

import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ..files.places import cache_dir
from ..files.writing import write_note


def _note() -> Path:
    return cache_dir() / "corpus.json"


def remember(corpus: Path) -> None:
    write_note(_note(), {"path": str(corpus.resolve())})


def remembered() -> Path | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (corpus := Path(json.loads(_note().read_bytes())["path"])).is_file():
            return corpus
    return None


def corpus_texts(ids: Collection[str]) -> dict[str, str]:
    """Those of the texts that the corpus on this machine has. A text's id is its hash."""
    if ids and (corpus := remembered()):
        with suppress(OSError, ValueError, KeyError), corpus.open("rb") as lines:
            # Lines start with {"id": "…", so most need no parsing.
            wanted = (json.loads(line) for line in lines if line[8:24].decode("ascii", "replace") in ids)
            return {record["id"]: record["text"] for record in wanted}
    return {}
