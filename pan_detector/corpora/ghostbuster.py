"""Ghostbuster (Verma et al. 2024, CC BY 3.0): student essays."""

from collections.abc import Iterator
from pathlib import Path

from .counterpart import Counterpart


def read(root: Path) -> Iterator[Counterpart]:
    essays = root / "data" / "essay"
    for path in sorted((essays / "human").glob("*.txt")):
        human = path.read_text("utf-8")
        for folder, model in (("gpt", "gpt-3.5-turbo"), ("claude", "claude-1")):
            if (essay := essays / folder / path.name).exists():
                machine = essay.read_text("utf-8")
                yield Counterpart(
                    human, machine, "student-essays", "essay", model, "generated", shares_topic=folder == "gpt"
                )
