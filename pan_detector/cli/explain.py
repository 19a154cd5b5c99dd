import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import PanDetectorError
from ..files.problems import Problems
from ..results import Explanation, of_file
from . import options as o


def _texts(
    path: Path, case_id: str | None, text_key: str | None, problems: Problems
) -> tuple[dict[str, str], str | None]:
    """By title, with the SHA-256 of a file that is one text. It is that unless it has a dataset's suffix or an --id."""
    from .. import documents
    from ..files.checksums import sha256
    from ..files.source import SUFFIXES
    from ..pan.cases import Dataset
    from ..pan.layout import Keys

    if case_id is None and not path.is_dir() and not path.name.lower().endswith(SUFFIXES):
        text, is_piped = documents.read_any(path), str(path) == "-"
        return {"<stdin>" if is_piped else path.name: text}, None if is_piped or not path.is_file() else sha256(path)
    dataset = Dataset(path, problems, Keys(text_key))
    if case_id is None and len(dataset) > 1:
        raise PanDetectorError(f"{path} holds {len(dataset)} cases; choose one, as in --id {dataset.ids()[0]}")
    case = next((case for case in dataset if case_id in (None, str(case.id))), None)
    if case is None or case.problem:
        raise PanDetectorError(f"{path}: no usable case has the id {case_id!r}")
    return {f"{case.id}: {key}": text for key, text in zip(dataset.layout.texts, case.texts, strict=False)}, None


def _as_json(explanation: Explanation) -> dict[str, Any]:
    return {"p_human": explanation.p_human, **asdict(explanation)}


def explain(
    file: Annotated[
        Path, Argument(metavar="FILE", help="A document of any type that scan reads, a dataset, or - for a pipe.")
    ],
    case_id: Annotated[str | None, Option("--id", help="The case of a dataset to explain.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of coloured text.")] = False,
    html: Annotated[Path | None, Option(metavar="PAGE", help="Write a self-contained page.")] = None,
    model: o.Model = None,
    method: Annotated[str, Option(metavar="NAME", help="gltr, dna-gpt and roberta show their own evidence.")] = "fused",
    device: o.Device = "auto",
    precision: o.Precision = "auto",
    combine: o.Combine = "difference",
    raw: o.Raw = False,
    thorough: o.Thorough = False,
    prior: o.MachinePrior = None,
    text_key: o.TextKey = None,
) -> None:
    """One text's verdict and evidence, or a pair's side by side."""
    from ..detector import Detector
    from ..documents.inputs import is_own_page
    from ..files.writing import holds_anything, prepare_outputs, write_text
    from ..pan.combine import rule
    from ..report.evidence_finding import pair_finding, probability
    from ..report.evidence_page import evidence_page
    from ..report.evidence_text import print_explanation

    answer = rule(combine)
    if html and holds_anything(html) and not is_own_page(html):
        raise PanDetectorError(f"--html {html}: this file is no earlier page, and would be replaced; name a new one")
    problems = Problems()
    texts, checksum = _texts(file, case_id, text_key, problems)
    prior = prior if len(texts) == 1 else None  # a pair has one text of each kind
    prepare_outputs([file], [html] if html else [])
    detector = Detector.load(
        model, method=method, device=device, precision=precision, raw=raw, thorough=thorough, machine_prior=prior
    )
    ranks = as_json or bool(html)
    explained = {title: of_file(detector.explain(text, ranks=ranks), checksum) for title, text in texts.items()}
    first, *others = explained.values()
    p_text2_human = answer(first.p_machine, others[0].p_machine) if others else None
    if html:
        write_text(html, evidence_page(explained, p_text2_human))
    if as_json:
        pair = others and {"p_text2_human": p_text2_human, "text1": _as_json(first), "text2": _as_json(others[0])}
        print(json.dumps(pair or _as_json(first)))
    else:
        for title, explanation in explained.items():
            print_explanation(explanation, title)
        if p_text2_human is not None:
            print(pair_finding(p_text2_human))
            print(f"P(text2 is the human one) = {probability(p_text2_human)}")
    o.finish(problems)
