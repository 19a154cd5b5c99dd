"""Printing users' text so that it stays text: no markup, no control sequences."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import regex

if TYPE_CHECKING:
    from rich.console import Console

_UNSAFE = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]")


def safe(text: str, keep: str = "") -> str:
    """Control characters, except those in `keep`, as escapes."""
    return _UNSAFE.sub(lambda m: m[0] if m[0] in keep else m[0].encode("unicode_escape").decode(), text)


def console() -> "Console":
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], title: str = "", notes: Sequence[str] = ()
) -> None:
    """In a log or a pipe, the table is as wide as it needs to be."""
    from rich import box
    from rich.measure import Measurement
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for i, name in enumerate(header):
        table.add_column(Text(safe(name)), justify="right" if i else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(safe(cell)) for cell in row))
    out = console()
    if not out.is_terminal:
        out.width = Measurement.get(out, out.options.update_width(1000), table).maximum
    if title:
        out.print(Text(safe(title), "bold"), soft_wrap=True)
    out.print(table)
    for note in notes:
        out.print(safe(note), soft_wrap=True)
    out.print()
