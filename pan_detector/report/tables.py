"""A table of figures, and its forms: terminal, CSV and LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import regex

from ..files.writing import write_text
from .spreadsheet import Cell, write_csv
from .terminal import figure, print_table, safe

_LATEX_NAMES = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater", "|": "bar"}
_LATEX = str.maketrans(
    {char: rf"\text{name}{{}}" for char, name in _LATEX_NAMES.items()}
    | {char: f"\\{char}" for char in "#$%&_{}"}
    | {char: f"{{{char}}}" for char in "[*"}  # or the \\ of the row before would take them for its options
)
_LIGATURE = regex.compile(r"(?<=[-'`!?,])(?=[-'`,])")


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval. A column holds these in every row or in none."""

    value: float | None
    interval: Sequence[float] | None


def _shown(cell: Cell | Estimate) -> str:
    if isinstance(cell, Estimate):
        return figure(cell.value) + (f" [{', '.join(map(figure, cell.interval))}]" if cell.interval else "")
    return str(cell) if isinstance(cell, str | int) else figure(cell)


def _latex(cell: Cell | Estimate) -> str:
    if isinstance(cell, str):
        return _LIGATURE.sub("{}", safe(cell).translate(_LATEX))
    return regex.sub(r"-(?=\d)", "$-$", _shown(cell))


def _columns(name: str, cell: Cell | Estimate) -> list[tuple[str, Cell]]:
    """In CSV an interval takes columns of its own, so that every figure is a number."""
    if not isinstance(cell, Estimate):
        return [(name, cell)]
    low, high = cell.interval or (None, None)
    return [(name, cell.value), (f"{name} low", low), (f"{name} high", high)]


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell | Estimate]]
    notes: Sequence[str] = ()

    @property
    def shown(self) -> list[list[str]]:
        return [[_shown(cell) for cell in row] for row in self.rows]

    def print(self) -> None:
        if self.rows:
            print_table(self.header, self.shown, self.title, self.notes)

    def write(self, stem: Path, signed: str) -> None:
        """STEM.csv and STEM.tex."""
        wide = [[c for pair in zip(self.header, row, strict=True) for c in _columns(*pair)] for row in self.rows]
        header = [name for name, _ in wide[0]] if wide else self.header
        write_csv(stem.with_suffix(".csv"), [*header, "signature"], ([*(c for _, c in row), signed] for row in wide))

        head, *body = (" & ".join(map(_latex, row)) + r" \\" for row in (self.header, *self.rows))
        comments = [f"% {safe(line)}" for line in (self.title, *self.notes, signed, r"Needs \usepackage{booktabs}.")]
        begin = rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}"
        lines = [*comments, begin, r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}", ""]
        write_text(stem.with_suffix(".tex"), "\n".join(lines))
