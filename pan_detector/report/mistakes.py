"""`evaluate`'s wrong answers: the most confident in the terminal, and all in a spreadsheet."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from ..pan.layout import PAIR, Id
from ..pan.mistakes import Texts
from ..pan.truth import Truth
from .spreadsheet import Cell, write_csv
from .terminal import figure, safe

_PRINTED = 10
_OPENING = 110  # characters


def _class(truth: Truth, key: Id) -> str:
    return (("text1 is human", "text2 is human") if truth.is_pairs else ("human", "machine"))[truth.classes[key]]


def print_mistakes(wrong: Mapping[Id, float], truth: Truth, texts: Texts | None) -> None:
    if not wrong:
        return
    print(f"The most confident mistakes ({min(len(wrong), _PRINTED)} of {len(wrong)})")
    for key, answer in islice(wrong.items(), _PRINTED):
        print(f"{safe(str(key))}: answer {figure(answer)}, truth: {_class(truth, key)}")
        for name, text in zip(PAIR, texts.quoted.get(key, ()) if texts else (), strict=False):
            line = " ".join(text.split())
            print("    " + f"{name}: " * truth.is_pairs + safe(line[:_OPENING]) + "..." * (len(line) > _OPENING))
    print("" if texts else "Give --dataset to see their texts, and the measures by length.\n")


def write_mistakes(path: Path, wrong: Mapping[Id, float], truth: Truth, texts: Texts | None, signed: str) -> None:
    columns = ["words", *(PAIR if truth.is_pairs else ["text"])] if texts else []

    def row(key: Id) -> list[Cell]:
        known = [texts.words[key], *texts.quoted[key]] if texts and key in texts.quoted else [None] * len(columns)
        return [str(key), _class(truth, key), wrong[key], *known, signed]

    write_csv(path, ["id", "truth", "answer", *columns, "signature"], map(row, wrong))
