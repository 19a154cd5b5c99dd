"""Finished answers in other formats than PAN's."""

import json
import logging
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from .. import __version__
from ..files.parquet import arrow, column_types, write_parquet
from ..files.writing import write_bytes, write_json
from ..pan.cases import Dataset
from .journal import read_answers

log = logging.getLogger(__name__)
RAID_ANSWERS, RAID_METADATA = "predictions.json", "metadata.json"


def write_raid(folder: Path, files: Sequence[Path], method: str) -> None:
    """The two files of a submission to RAID's leaderboard. The user completes the metadata, so it is written once."""

    def chunks() -> Iterator[bytes]:
        yield b"["
        for i, answer in enumerate(answer for file in files for answer in read_answers(file)):
            yield (b",\n" if i else b"") + json.dumps({"id": answer["id"], "score": answer["label"]}).encode()
        yield b"]\n"

    write_bytes(folder / RAID_ANSWERS, chunks())
    if (metadata := folder / RAID_METADATA).exists():
        log.info("%s is left as it was; check its name and date", metadata)
        return
    name = f"pan-detector {__version__} ({method})"
    write_json(metadata, {"date_released": date.today().isoformat(), "detector_name": name, "contact_info": ""})
    log.info("RAID's leaderboard asks for an e-mail address: put yours under contact_info in %s", metadata)


def write_table(path: Path, answers: Path, dataset: Dataset, keep: dict[str, str], maps: Sequence[str]) -> None:
    """Columns that come from a Parquet file keep their types, which JSON would lose. `maps` hold numbers by name."""
    found = {}
    if dataset.source.is_parquet:
        with dataset.source.open() as file:
            found = column_types(file)
    keep = {name: key for name, key in keep.items() if key in found and not dataset.is_two_sided}

    def rows() -> Iterator[dict[str, Any]]:
        if not keep:
            return read_answers(answers)
        both = zip(read_answers(answers), dataset, strict=True)
        return (answer | {name: case.fields.get(key) for name, key in keep.items()} for answer, case in both)

    types = dict.fromkeys(maps, arrow().map_("string", "float64"))
    write_parquet(path, rows, types | {name: found[key] for name, key in keep.items()})
