"""Parquet, read and written a batch at a time. pyarrow is an extra."""

import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any

from ..errors import PanDetectorError
from ..system.progress import chunked
from .record import TOO_LONG, Record, lowered, too_long
from .writing import plain, replacing_file

ROWS_READ, _ROWS_WRITTEN = 256, 16_384


def arrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise PanDetectorError("Parquet needs pyarrow: install pan-detector with its `parquet` extra") from None
    return pyarrow


def column_types(binary: IO[bytes]) -> dict[str, Any]:
    """By name in lower case, and for the parts of a struct by names such as metadata.url."""
    fields = list(arrow().parquet.read_schema(binary))
    for field in fields:  # the list grows
        fields += field.flatten() if arrow().types.is_struct(field.type) else []
    return lowered({field.name: field.type for field in reversed(fields)})


def open_parquet(binary: IO[bytes]) -> Any:
    return arrow().parquet.ParquetFile(binary, buffer_size=1 << 20, pre_buffer=False)


def read_parquet(binary: IO[bytes], file: str) -> Iterator[Record]:
    """A row's number stands for its line."""
    pa, number, table = arrow(), 0, open_parquet(binary)
    # Python's datetime has no nanoseconds.
    schema = pa.schema(
        field.with_type(pa.timestamp("us", field.type.tz)) if pa.types.is_timestamp(field.type) else field
        for field in table.schema_arrow
    )
    for batch in table.iter_batches(ROWS_READ, use_threads=False):
        for fields in map(lowered, batch.cast(schema, safe=False).to_pylist()):
            number += 1
            if any(isinstance(value, str) and too_long(value) for value in fields.values()):
                yield Record(file, number, {"id": fields.get("id")}, TOO_LONG)
            else:
                yield Record(file, number, fields)


def _as_text(value: Any) -> str | None:
    text = value if isinstance(value, str | None) else json.dumps(plain(value))
    return text and text.encode("utf-8", "backslashreplace").decode()


def write_parquet(path: Path, rows: Callable[[], Iterator[dict[str, Any]]], types: Mapping[str, Any]) -> None:
    """A column that is not in `types` holds numbers or flags if all its values are such, and otherwise text."""
    pa = arrow()
    kinds: dict[str, set[type]] = {}
    for row in rows():
        for name, value in row.items():
            kind = str if type(value) is int and abs(value) >= 2**63 else type(value)
            kinds.setdefault(name, set()).update([] if value is None else [kind])
    numeric = {(int,): pa.int64(), (float,): pa.float64(), (float, int): pa.float64(), (bool,): pa.bool_()}
    typed = {name: types.get(name, numeric.get(tuple(sorted(found, key=str)))) for name, found in kinds.items()}
    schema = pa.schema({name: pa.string() if kind is None else kind for name, kind in typed.items()})
    with replacing_file(path) as file, pa.parquet.ParquetWriter(file, schema) as writer:
        for chunk in chunked(rows(), _ROWS_WRITTEN):
            columns = {n: [_as_text(row[n]) if typed[n] is None else row[n] for row in chunk] for n in typed}
            writer.write_table(pa.table(columns, schema))
