"""Scanning into a folder. A document is judged again only if it or the settings have changed."""

import json
import logging
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import regex

from .. import __version__
from ..detector import Detector, scan_row, signature, words_at_hand
from ..documents.inputs import INDEX, NOTE, PAGE_OR_TEXT, PAGES, ROWS, TABLE, TEXTS, Inputs, is_document, walk
from ..errors import PanDetectorError
from ..files.ledger import Ledger
from ..files.writing import discard, prepare_outputs, remove_partials, replacing_file, write_jsonl, write_note
from ..pan.cases import Case
from ..results import Explanation
from ..text.words import digest
from .journal import open_journal, read_answers, recall

log = logging.getLogger(__name__)
Row = dict[str, Any]
Page = Callable[[Mapping[str, Explanation]], str]
_DONE = ".documents.done"  # a folder with each finished row, and what it depends on
_NOT_IN_A_NAME = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


def _strays(inputs: Inputs, folder: Path) -> Iterator[Path]:
    """What shows that `folder` was meant as an input. After several inputs any file does, even an essay's photo."""
    given = {path.resolve() for path in inputs.paths}
    for path in walk(folder := folder.resolve(), []):
        is_input = any(place in given and place.is_relative_to(folder) for place in (path, *path.parents))
        if not is_input and (is_document(path) or inputs.paths[1:]) and not Ledger(path.parent).knows(path):
            yield path.relative_to(folder)


def check_destination(inputs: Inputs, folder: Path) -> None:
    outputs = [folder / name for name in (ROWS, TABLE, INDEX, PAGES, TEXTS)]
    prepare_outputs([inputs.dataset.source.path] if inputs.dataset else inputs.on_disk, outputs)
    if folder.is_dir() and not (folder / NOTE).exists() and (stray := next(_strays(inputs, folder), None)):
        raise PanDetectorError(
            f"{folder}: this is taken for OUTDIR, but it holds {stray} and is no earlier report; "
            "end the command with a new folder for the report"
        )


def _file_name(case_id: object) -> str:
    """Valid on any system. The hash keeps apart ids that differ only in punctuation, letter case or type."""
    return f"{_NOT_IN_A_NAME.sub('-', str(case_id))[-40:].strip('-') or 'text'}-{digest(json.dumps(case_id))}"


def _row(
    case: Case, inputs: Inputs, detector: Detector, page: Page, folder: Path, run: Row, at_hand: list[str]
) -> tuple[Row, bool]:
    """With whether an earlier run left it. The note is written last, so it vouches for the files.

    A page that lacks some neighbours' words is made again once there is more to quote from.
    """
    name = _file_name(case.id)
    note, page_file, text_file = folder / _DONE / name, f"{PAGES}/{name}.html", f"{TEXTS}/{name}.txt"
    files = [folder / page_file] if inputs.dataset else [folder / page_file, folder / text_file]
    state = run | {"text": digest(json.dumps(case.texts)), "file": case.sha256}
    if (row := recall(note, state, "row")) and row["status"] != "no_encoder" and all(file.is_file() for file in files):
        had = recall(note, state, "lacks_words_with")
        if had is None or set(at_hand) <= set(had):
            return row, True
    note.unlink(missing_ok=True)
    document, found = scan_row(detector, case, inputs.problems)
    row = asdict(document) | {"page": found and page_file, "text_file": None if inputs.dataset else found and text_file}
    del row["text"]
    if found:
        for path, content in zip(files, (page({str(case.id): found}), found.text), strict=False):
            with replacing_file(path, Ledger(folder)) as file:
                file.write(content.encode("utf-8", "backslashreplace"))
        lacks_words = any(n.text is None for span in found.spans for n in span.neighbours)
        write_note(note, {"run": state, "row": row, "lacks_words_with": at_hand if lacks_words else None})
    return row, False


def _rows(inputs: Inputs, detector: Detector, page: Page, folder: Path, run: Row) -> Iterator[Row]:
    kept, at_hand = 0, words_at_hand(detector)
    for case in inputs:
        row, is_kept = _row(case, inputs, detector, page, folder, run, at_hand)
        yield row
        if is_kept and not kept:
            log.info("Resuming: documents that have not changed are not judged again")
        kept += is_kept
    if kept:
        log.info("%d of %d documents were already scanned", kept, len(inputs))


def _sweep(folder: Path, wanted: Collection[str]) -> None:
    """Remove what is left of documents that are gone, or can no longer be read. `wanted` are paths below `folder`."""
    for note in list(folder.glob(f"{_DONE}/*")):
        if f"{PAGES}/{note.name}.html" not in wanted:
            note.unlink()
    for part in PAGES, TEXTS:
        for path in list(folder.glob(f"{part}/*")):
            if PAGE_OR_TEXT.fullmatch(path.name) and f"{part}/{path.name}" not in wanted:
                discard(path, Ledger(folder))
        remove_partials(folder / part, "*")
    for name in ROWS, TABLE, INDEX:
        remove_partials(folder, name)


@contextmanager
def scanned(inputs: Inputs, detector: Detector, page: Page, folder: Path) -> Iterator[Path]:
    """Write the rows, the pages and the texts, and yield the file of rows while the folder is still locked.

    An earlier report stands, with every page that it links, until the block has written the new index.
    """
    run = {"version": __version__, **signature(detector)}
    with open_journal(folder / ROWS, run) as journal:
        journal.write_note()
        rows = _rows(inputs, detector, page, folder, run)
        if (folder / INDEX).exists():
            write_jsonl(journal.path, rows)
        else:  # the rows can be read as they come
            discard(journal.path)
            for row in rows:
                journal.append([row])
        wanted = {row[key] for row in read_answers(journal.path) for key in ("page", "text_file")}
        yield journal.path
        _sweep(folder, wanted)
