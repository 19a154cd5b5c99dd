"""A run's files and tables."""

from pathlib import Path

import regex

from ..files.writing import write_json, write_jsonl, write_text
from ..pan.truth import answer_key
from ..report.robustness_page import robustness_page, tables
from ..report.terminal import figure, print_table
from .run import Run
from .summary import single_texts, summarise


def output_files(folder: Path) -> list[Path]:
    return [folder / "robustness.json", folder / "report.html"]


def write_and_print(run: Run, folder: Path, rounds: int, seed: int, raw: bool) -> None:
    for method in run.scores:
        for name, cases in run.sets.items():
            key, answers = answer_key(cases.is_pairs), run.answers(method, name).tolist()
            path = folder / "answers" / regex.sub(r"[^\w.@-]", "_", method) / name / "predictions.jsonl"
            write_jsonl(path, ({"id": item.id, key: p} for item, p in zip(cases.items, answers, strict=True)))
    summary = {"raw": raw, **summarise(run, rounds, seed)}
    figures, page = output_files(folder)
    write_json(figures, summary)
    write_text(page, robustness_page(summary, single_texts(run)))
    rows = [
        [name, *(figure(method["sets"][name]["mean"]) for method in summary["methods"].values())] for name in run.sets
    ]
    print_table(["set", *run.scores], rows, "PAN mean")
    for title, header, rows in tables(summary):
        print_table(header, rows, title)
