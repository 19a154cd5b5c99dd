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
    "workbook": formats.workbook,
    "alpino": special.alpino,
    "csl": special.csl,
    "essay-br": special.essay_br,
    "ewt": special.ewt,
    "f1000": special.f1000,
    "free-essay": special.free_essay,
    "m-ifeval": special.m_ifeval,
    "medquad": special.medquad,
    "mt-bench": special.mt_bench,
    "novel": special.novel,
    "ntrex": special.ntrex,
    "nuspec": special.nuspec,
    "onestop": special.onestop,
    "pep": special.pep,
    "reddit": special.reddit,
    "scitldr": special.scitldr,
    "treebank-runs": special.treebank_runs,
    "slop-score": special.slop_score,
    "speeches": special.speeches,
    "stack-exchange": special.stack_exchange,
    "wikinews": special.wikinews,
}
