"""The README's picture: the shipped model's evidence page for a model-written example."""

import shutil
from dataclasses import replace
from pathlib import Path

import typer
from playwright.sync_api import sync_playwright

from pan_detector import Detector
from pan_detector.report.evidence_page import evidence_page
from pan_detector.text.marks import Neighbour


def _own(n: Neighbour) -> Neighbour:
    return n if n.source.startswith("written-") else replace(n, text=None, before=None, after=None)


def main(text: Path = Path("examples/cover-letter.txt"), out: Path = Path("docs/evidence.png")) -> None:
    """Only the project's own texts are quoted, since it may hold no one else's sentences."""
    found = Detector.load().explain(text.read_text(encoding="utf-8"), ranks=False)
    explanation = replace(found, spans=[replace(s, neighbours=list(map(_own, s.neighbours))) for s in found.spans])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 1000}, device_scale_factor=1.5)
        page.set_content(evidence_page({text.name: explanation}))
        page.screenshot(path=out)
        print(f"{out}: {page.inner_text('h1')}")


if __name__ == "__main__":
    typer.run(main)
