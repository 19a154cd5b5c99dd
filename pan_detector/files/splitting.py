"""Copying a file's rows, whole and in the file's own format, into two files."""

import codecs
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import chain, repeat
from pathlib import PurePath
from typing import IO, Any, TypeVar

from xopen import xopen

from ..system.progress import chunked
from .parquet import ROWS_READ, arrow, open_parquet
from .source import ARRAY, Source

Row = TypeVar("Row")
_BLOCK, _BATCHES_IN_A_GROUP = 1 << 16, 16
_PACKED: dict[str, Any] = {".gz": "gz", ".zst": "zst", ".xz": "xz", ".bz2": "bz2"}


def _readable(rows: Iterable[Row], may_be_damaged: bool) -> Iterator[Row]:
    with suppress(*[Exception] * may_be_damaged):  # each library has its own errors
        yield from rows


def _elements(stream: IO[str]) -> Iterator[str]:
    """Those of a JSON array, as they are written. All that follows an error is the last."""
    rest, decoder = "", json.JSONDecoder()
    while True:
        rest = rest.lstrip("[], \t\r\n\x1a")
        try:
            end = decoder.raw_decode(rest)[1]
        except (ValueError, RecursionError):
            end = len(rest)
        if end == len(rest) and (more := stream.read(max(end, _BLOCK))):
            rest += more
        elif rest:
            yield rest[:end]
            rest = rest[end:]
        else:
            return


def _split_array(elements: Iterable[str], sides: Iterator[int], files: Sequence[Any], is_bracketed: bool) -> None:
    """Without brackets, the objects just follow each other."""
    start, between, end = ("[\n", ",\n", "\n]\n") if is_bracketed else ("", "\n", "\n")
    begun = set()
    for element, side in zip(elements, sides, strict=False):
        files[side].write((between if side in begun else start) + element)
        begun.add(side)
    for side, file in enumerate(files):
        file.write(start * (side not in begun) + end)


def _split_lines(lines: Iterable[str], rows: Iterator[tuple[int, int]], files: Sequence[Any]) -> None:
    """A row reaches to the next one. What stands above the first, such as a header, goes to both files."""
    targets, (start, side) = files, next(rows)
    for number, line in enumerate(lines, 1):
        if number == start:
            targets, (start, side) = [files[side]], next(rows, (0, 0))
        for file in targets:
            file.write(line)


def _split_parquet(binary: IO[bytes], sides: Iterator[int], files: Sequence[IO[bytes]], may_be_damaged: bool) -> None:
    pa, table = arrow(), open_parquet(binary)
    batches = _readable(table.iter_batches(ROWS_READ, use_threads=False), may_be_damaged)
    with ExitStack() as stack:
        writers = [
            stack.enter_context(pa.parquet.ParquetWriter(own, table.schema_arrow, compression="zstd")) for own in files
        ]
        for group in map(pa.Table.from_batches, chunked(batches, _BATCHES_IN_A_GROUP)):
            own = [next(sides) for _ in range(len(group))]
            for side, writer in enumerate(writers):
                if side in own:
                    writer.write_table(group.filter([found == side for found in own]))


def split(source: Source, rows: Iterator[tuple[int, int]], files: Sequence[IO[bytes]], may_be_damaged: bool) -> None:
    """`rows` has each record's line and the number of its file. Rows beyond those go to the first file.

    A file that `may_be_damaged` is copied as far as it can be read.
    """
    sides = chain((side for _, side in rows), repeat(0))
    with ExitStack() as stack:
        if source.is_parquet:
            return _split_parquet(stack.enter_context(source.open()), sides, files, may_be_damaged)
        with source.opened_as_text() as (_, sample):
            encoding = source.encoding
        errors = "surrogatepass" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"  # lose no byte
        binary = stack.enter_context(xopen(stack.enter_context(source.open()), "rb", threads=0))
        stream = io.TextIOWrapper(binary, encoding, errors, newline="")
        if packed := _PACKED.get(PurePath(source.name.lower()).suffix):
            files = [stack.enter_context(xopen(own, "wb", threads=0, format=packed)) for own in files]
        writers = [codecs.getwriter(encoding)(own, errors) for own in files]
        if ARRAY.match(sample):
            _split_array(_readable(_elements(stream), may_be_damaged), sides, writers, sample.lstrip()[0] == "[")
        else:
            _split_lines(_readable(stream, may_be_damaged), rows, writers)
