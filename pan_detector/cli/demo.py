import logging
from pathlib import Path
from typing import Annotated

from typer import Argument

from . import options as o
from .scan import scan

log = logging.getLogger(__name__)


def demo(
    outdir: Annotated[Path, Argument(metavar="[OUTDIR]", help="The folder to write to.")] = Path("demo-output"),
    device: o.Device = "auto",
) -> None:
    """Scan the packaged examples. The first run downloads about 550 MB of language models."""
    from ..documents.inputs import INDEX, ROWS
    from ..files.places import default_model, packaged
    from ..networks.hub import cached, remote_files
    from ..networks.spec import checkpoints
    from ..report.evidence_finding import percent, probability
    from ..report.scan_index import FINDINGS, row_kind
    from ..report.terminal import print_table
    from ..running.journal import read_answers

    if missing := [model for model in checkpoints(default_model() / "manifest.json") if not cached(model)]:
        size = sum(sum(remote_files(model).values()) for model in missing)
        log.info("This downloads %.0f MB from huggingface.co, once: %s", size / 1e6, ", ".join(m.name for m in missing))
    else:
        log.info("The language models are already cached")
    report = outdir / "report"
    scan([path for path in sorted(packaged("examples").iterdir()) if path.stem != "README"], report, device=device)
    rows = [
        [row["id"], FINDINGS[row_kind(row)], percent(row["machine_share"]), probability(row["p_machine"])]
        for row in read_answers(report / ROWS)
    ]
    print_table(["example", "finding", "marked", "probability"], rows, "A language model wrote every example.")
    print(f"Open {report / INDEX} for the evidence. To check a text of your own, run: pan-detector explain FILE")
