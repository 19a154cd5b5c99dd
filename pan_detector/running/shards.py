"""A corpus in many files, answered one at a time. Of a finished shard, only its size and date are looked at."""

import glob
import logging
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path, PurePath
from typing import Any

from ..errors import PanDetectorError
from ..files.names import common_folder, name_below
from ..files.problems import Problems
from ..files.source import SUFFIXES, files_under, member, stem_of
from ..files.writing import PREVIOUS, write_note
from ..pan.cases import Dataset
from .journal import recall
from .predicting import ANSWERS, Job, predict

log = logging.getLogger(__name__)
_NO_SHARD = re.compile(rf"(?:^|\.)predictions\.(?:jsonl?|parquet)(?:{PREVIOUS})?$|^(?:metadata|dataset_infos?)\.json$")


@dataclass(frozen=True)
class Shards:
    root: PurePath | None
    files: list[Path]

    @classmethod
    def find(cls, inputs: Sequence[Path], but: Sequence[Path] = ()) -> "Shards | None":
        """Those of a folder, a glob or a list of files, `but` none in these folders. None for one dataset."""
        path, *more = inputs
        if more:
            if strays := [path for path in inputs if not path.is_file()]:
                raise PanDetectorError(f"{strays[0]}: not a file; give one folder, one glob, or several files")
            files = _shards_among(Path(os.path.abspath(path)) for path in inputs)
            root = common_folder([Path(os.path.abspath(path.parent)) for path in inputs])
        elif path.is_dir():
            if member(path, "dataset"):
                return None
            # Spark and Hadoop start the names of their own files with an underscore.
            found = (
                file for file in files_under(path, SUFFIXES) if "/_" not in f"/{file.relative_to(path).as_posix()}"
            )
            root, files = path, _shards_among(found)
            if not files:
                return None
            if files_under(path, (".txt",)):
                log.warning("%s: reading its .txt files; for shards, give a glob such as '*%s'", path, files[0].suffix)
                return None
        elif not path.exists() and glob.escape(str(path)) != str(path):
            root = Path(*takewhile(lambda part: glob.escape(part) == part, path.parts))
            files = _shards_among(map(Path, glob.iglob(str(path), recursive=True)))
        else:
            return None
        own = {folder.resolve() for folder in but}
        if len(others := [file for file in files if own.isdisjoint(file.resolve().parents)]) < len(files):
            log.info("Leaving out %d files that lie in the output's own folders", len(files) - len(others))
        if not (files := others):
            raise PanDetectorError(f"{path}: no shard matches")
        shards, seen = cls(root, files), dict[Path, Path]()
        for shard in files:
            if (other := seen.setdefault(shards.answers(shard, Path()), shard)) != shard:
                raise PanDetectorError(f"{other} and {shard} would share one file of answers; give a glob for one kind")
        return shards

    def answers(self, shard: Path, folder: Path) -> Path:
        return folder / name_below(self.root, shard).with_name(f"{stem_of(shard)}.{ANSWERS}")


def _shards_among(paths: Iterable[Path]) -> list[Path]:
    """Answers, and notes about the corpus, may lie among the shards."""
    return sorted({path for path in paths if path.is_file() and not _NO_SHARD.search(path.name)})


def _stamp(path: Path) -> list[int] | None:
    return [(stat := path.stat()).st_size, stat.st_mtime_ns] if path.exists() else None


def predict_shards(
    shards: Shards, read: Callable[[Path], Dataset], reading: list[Any], job: Job, folder: Path, problems: Problems
) -> list[Path]:
    """The files of answers. `reading` holds the settings of `read`. An unusable shard costs only itself."""
    written, skipped, scored = [], 0, False
    for number, shard in enumerate(shards.files, 1):
        answers = shards.answers(shard, folder)
        note = answers.with_name(f".{answers.stem}.done")
        state = {"shard": _stamp(shard), "reading": reading, "job": job.signature}
        outputs = job.outputs(answers)
        unusable = recall(note, state | {"outputs": list(map(_stamp, outputs))}, "unusable")
        if unusable is not None and not (unusable and problems.strict):
            if unusable:
                problems.add(str(shard), f"{unusable} of its lines were unusable when it was answered", unusable)
            skipped, scored = skipped + 1, True
        else:
            log.info("Shard %d of %d: %s", number, len(shards.files), shard)
            before = problems.count
            try:
                dataset = read(shard)
            except (PanDetectorError, OSError) as error:
                if problems.strict:
                    raise
                problems.add("A shard is left out", str(error))
                continue
            failures = predict(dataset, job, answers, problems)
            scored |= len(failures) < len(dataset)
            if not failures:
                state["outputs"] = list(map(_stamp, outputs))
                write_note(note, {"run": state, "unusable": problems.count - before})
        written.append(answers)
    if not scored:
        raise PanDetectorError(f"{shards.root or shards.files[0]}: no shard could be answered")
    if skipped:
        log.info("%d of %d shards were already answered", skipped, len(shards.files))
    return written
