"""Readers, which turn a publisher's file into records."""

from collections.abc import Callable, Iterable
from pathlib import Path

from . import formats, special
from .formats import Record

__all__ = ["READERS", "Record"]

READERS: dict[str, Callable[[Path], Iterable[Record]]] = {
    "json": formats.json_records,
    "json-columns": formats.json_columns,
    "pickle": formats.pickled,
    "table": formats.table,
    "markdown": formats.markdown,
    "conllu": formats.conllu,
    "text": formats.text,
    "ewt": special.ewt,
    "f1000": special.f1000,
    "free-essay": special.free_essay,
    "medquad": special.medquad,
    "novel": special.novel,
    "nuspec": special.nuspec,
    "onestop": special.onestop,
    "pep": special.pep,
    "reddit": special.reddit,
    "scitldr": special.scitldr,
    "slop-score": special.slop_score,
    "speeches": special.speeches,
    "stack-exchange": special.stack_exchange,
}
