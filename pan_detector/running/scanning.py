"""Scanning into a folder. A document is judged again only if its text or the settings have changed."""

import json
import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import regex

from .. import __version__
from ..detector import Detector, scan_row, signature
from ..documents.inputs import INDEX, NOTE, PAGES, ROWS, TABLE, TEXTS, Inputs
from ..errors import PanDetectorError
from ..files.writing import prepare_outputs, write_json, write_text
from ..pan.cases import Case
from ..results import Explanation
from ..text.words import digest
from .journal import open_journal, recall

log = logging.getLogger(__name__)
Row = dict[str, Any]
Page = Callable[[Mapping[str, Explanation]], str]
_DONE = ".documents.done"  # a folder with each finished row, and what it depends on
_NOT_IN_A_NAME = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


def check_destination(inputs: Inputs, folder: Path) -> None:
    outputs = [folder / name for name in (TABLE, INDEX, PAGES, TEXTS)]
    prepare_outputs([inputs.dataset.source.path] if inputs.dataset else inputs.files, [folder / ROWS, *outputs])
    if not (folder / NOTE).exists() and (taken := next(filter(os.path.lexists, outputs), None)):
        raise PanDetectorError(f"{taken}: this is not from a scan, and would be written over; choose another OUTDIR")


def _file_name(case_id: object) -> str:
    """Valid on any system. The hash keeps apart ids that differ only in punctuation, letter case or type."""
    return f"{_NOT_IN_A_NAME.sub('-', str(case_id))[-40:].strip('-') or 'text'}-{digest(json.dumps(case_id))}"


def _row(case: Case, inputs: Inputs, detector: Detector, page: Page, folder: Path, run: Row) -> tuple[Row, bool]:
    """With whether an earlier run left it. The note is written last, so it vouches for the files."""
    name = _file_name(case.id)
    note, page_file, text_file = folder / _DONE / name, f"{PAGES}/{name}.html", f"{TEXTS}/{name}.txt"
    files = [folder / page_file] if inputs.dataset else [folder / page_file, folder / text_file]
    state = run | {"text": digest(json.dumps(case.texts))}
    if (row := recall(note, state, "row")) and all(file.is_file() for file in files):
        return row, True
    for stale in note, *files:
        stale.unlink(missing_ok=True)
    document, found = scan_row(detector, case, inputs.problems)
    row = asdict(document) | {"page": found and page_file, "text_file": None if inputs.dataset else found and text_file}
    del row["text"]
    if found:
        write_text(folder / page_file, page({str(case.id): found}))
        if not inputs.dataset:
            write_text(folder / text_file, found.text)
        write_json(note, {"run": state, "row": row})
    return row, False


@contextmanager
def scanned(inputs: Inputs, detector: Detector, page: Page, folder: Path) -> Iterator[Path]:
    """Write the rows, the pages and the texts, and yield the file of rows while the folder is still locked."""
    run, kept = {"version": __version__, **signature(detector)}, 0
    with open_journal(folder / ROWS, run | {"ids": digest(json.dumps(inputs.ids()))}) as journal:
        journal.resume([])  # the rows are written anew, the finished ones from their notes
        for summary in TABLE, INDEX:
            (folder / summary).unlink(missing_ok=True)
        for case in inputs:
            row, is_kept = _row(case, inputs, detector, page, folder, run)
            journal.append([row])
            if is_kept and not kept:
                log.info("Resuming: documents that have not changed are not judged again")
            kept += is_kept
        if kept:
            log.info("%d of %d documents were already scanned", kept, len(inputs))
        yield journal.path
