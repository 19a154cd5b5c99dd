from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..files.problems import Problems
from . import options as o


def evaluate(
    answers: Annotated[Path, Argument(metavar="ANSWERS", help="predictions.jsonl, or its folder.")],
    truth: o.TruthPath,
    outdir: Annotated[Path | None, Argument(metavar="[OUTDIR]", help="Where to write the result files.")] = None,
    against: Annotated[Path | None, Option(metavar="OTHER", help="Other answers to compare with.")] = None,
    dataset: Annotated[Path | None, Option(metavar="FILE", help="The texts, if TRUTH does not hold them.")] = None,
    fpr: Annotated[float, Option(min=0, max=1, help="The false-positive rate at which to report TPR.")] = 0.01,
    by: Annotated[list[str] | None, Option(metavar="KEY", help="Break down by a key of the truth. Repeatable.")] = None,
    bootstrap: o.Bootstrap = 1000,
    text_key: o.TextKey = None,
    label_key: o.LabelKey = None,
    machine_label: o.MachineLabel = None,
    sample: o.Sample = None,
    seed: o.Seed = 0,
    strict: o.Strict = False,
) -> None:
    """PAN's measures, as its evaluators compute them, with operating points, intervals and the worst mistakes."""
    from ..files.writing import discard, prepare_outputs, write_json, write_text
    from ..pan.analysis import analyse, digest
    from ..pan.cases import Dataset
    from ..pan.comparison import compare
    from ..pan.layout import Keys
    from ..pan.measures import evaluation, prototext
    from ..pan.mistakes import Texts, wrong_answers
    from ..pan.truth import Truth, read_answers
    from ..report import evaluation as report
    from ..report.exhibits import exhibit_files
    from ..report.mistakes import print_mistakes, write_mistakes
    from ..report.signature import signature
    from ..running.journal import noted_run

    problems, keys = Problems(strict), Keys(text_key, label_key, machine_label)
    known = Truth.read(truth, problems, keys, sample, seed)
    p = read_answers(answers, known, problems)
    other = read_answers(against, known, problems) if against else None
    wrong = wrong_answers(known, p)
    if dataset:
        texts: Texts | None = Texts.read(Dataset(dataset, problems, keys), known, wrong)
    else:
        texts = Texts.with_truth(truth, known, keys, wrong)
    lengths = texts.by_length(known) if texts else {}
    result, analysis = evaluation(known, p), analyse(known, p, fpr, by or [], lengths, bootstrap, seed)
    tables, comparison = report.tables(known, p, analysis, lengths), None
    if against and other is not None:
        comparison = compare(known, p, other, bootstrap, seed)
        tables["comparison"] = report.comparison_table(comparison, answers, against)
    data = {"answers": digest(p), "against": None if other is None else digest(other), "truth": digest(known.y())}
    signed = signature(
        [noted_run(answers)], {**data, "cases": len(p), "fpr": fpr, "bootstrap": bootstrap, "seed": seed}
    )
    if outdir:
        names = ("evaluation.json", "evaluation.prototext", "analysis.json", "mistakes.csv", "comparison.json")
        files = [outdir / name for name in names]
        prepare_outputs([*filter(None, (answers, truth, against, dataset))], [*files, *report.output_files(outdir)])
        write_json(files[0], result)
        write_text(files[1], prototext(result))
        write_json(files[2], {"signature": signed, **analysis})
        write_mistakes(files[3], wrong, known, texts, signed)
        if comparison:
            write_json(files[4], comparison)
        else:  # an earlier run's would pass for this one's
            for path in (files[4], *exhibit_files(outdir, "evaluation", ["comparison"], [])):
                discard(path)
        report.write(outdir, tables, known, p, signed)
    for table in tables.values():
        table.print()
    print_mistakes(wrong, known, texts)
    print(f"Signature: {signed}")
    o.finish(problems)
