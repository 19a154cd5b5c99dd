"""Time and memory of `predict` as the number of short cases grows tenfold."""

import random
import tempfile
from pathlib import Path

import typer

from pan_detector.files.places import packaged
from pan_detector.files.writing import write_jsonl

from .common import measured, table


def main(cases: int = 20_000, method: str = "fused") -> None:
    words, rng, rows = (packaged("examples") / "essay.txt").read_text().split(), random.Random(0), []
    start = 0.0
    for count in (2, cases // 10, cases):
        with tempfile.TemporaryDirectory() as scratch:
            dataset = Path(scratch, "dataset.jsonl")
            write_jsonl(dataset, ({"id": i, "text": " ".join(rng.choices(words, k=10))} for i in range(count)))
            seconds, memory = measured("pan_detector", "predict", dataset, Path(scratch, "out"), "--method", method)
        start = start or seconds
        rows.append([method, count, f"{seconds:.0f}", f"{1000 * (seconds - start) / count:.1f}", f"{memory:.2f}"])
    table(["method", "cases", "seconds", "ms a case, after start-up", "peak GB"], rows[1:])


if __name__ == "__main__":
    typer.run(main)
