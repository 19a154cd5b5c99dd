import logging
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import PanDetectorError
from . import options as o

log = logging.getLogger(__name__)


def scan(
    paths: Annotated[
        list[Path],
        Argument(metavar="INPUT...", help="Documents, folders, .zip archives, or a dataset of single texts."),
    ],
    outdir: o.OutDir,
    model: o.Model = None,
    method: Annotated[str, Option(metavar="NAME", help="fused, fast, or another method of the model.")] = "fused",
    device: o.Device = "auto",
    precision: o.Precision = "auto",
    raw: o.Raw = False,
    thorough: o.Thorough = False,
    prior: o.MachinePrior = None,
    text_key: o.TextKey = None,
) -> None:
    """Find machine-written passages in .txt, .md, .html, .docx, .odt, .pdf, .rtf and .tex files. Rerun to resume."""
    from ..detector import Detector
    from ..documents.inputs import INDEX, TABLE, Inputs
    from ..files.writing import write_text
    from ..report import scan_index
    from ..report.evidence_page import evidence_page
    from ..running.journal import read_answers
    from ..running.scanning import check_destination, scanned

    inputs = Inputs(paths, text_key)
    if not inputs:
        raise PanDetectorError(f"{paths[0]}: this holds no files to scan")
    check_destination(inputs, outdir)
    detector = Detector.load(
        model, method=method, device=device, precision=precision, raw=raw, thorough=thorough, machine_prior=prior
    )
    with scanned(inputs, detector, partial(evidence_page, index=f"../{INDEX}"), outdir) as rows:
        scan_index.write_table(outdir / TABLE, read_answers(rows))
        write_text(outdir / INDEX, scan_index.index_page(read_answers(rows), inputs.name))
        for finding, count in scan_index.tally(read_answers(rows)).items():
            log.info("%s: %d", finding, count)
    log.info("Open %s", outdir / INDEX)
    o.finish(inputs.problems, "lines" if inputs.dataset else "files")
