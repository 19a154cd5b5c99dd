"""Labelled texts from any of the layouts that people train on."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import PanDetectorError
from ..files.problems import Problems
from ..files.source import Source, member
from ..text.labelled import HUMAN, MACHINE, LabelledText
from ..text.overlap import near_duplicate_groups
from ..text.words import digest, opening_key
from .cases import Case, Dataset
from .labelled_set import LabelledSet
from .layout import Keys, Unusable, label_of
from .truth import Truth

log = logging.getLogger(__name__)
_TRUTH_NOTES = ("source_id", "source", "model", "genre", "topic", "kind", "language", "domain")
NO_TOPIC = "~"  # starts the name of a group of near-duplicates that stands in for a topic
_FOLDER_LABELS = {"human": HUMAN, "humans": HUMAN, **dict.fromkeys(("machine", "machines", "ai", "llm"), MACHINE)}


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if dataset := member(path, "dataset"):
        return [dataset, *filter(None, [member(path, "truth")])]
    if corpus := member(path, "corpus"):
        return [corpus]
    machines = path if path.name == "machines" else path / "machines"
    return [*filter(None, [member(path, "human")]), *sorted(machines.glob("*.jsonl*"))] or [path]


def _first(fields: dict[str, Any], *keys: str) -> str:
    return next((str(fields[key]).strip() for key in keys if fields.get(key) not in (None, "")), "")


def _described(name: object, text: str, label: int, fields: dict[str, Any]) -> LabelledText:
    return LabelledText(
        id=str(name),
        text=text,
        label=label,
        source=_first(fields, "source", "domain", "genre"),
        topic=_first(fields, "topic", "source_id"),
        model="human" if label == HUMAN else _first(fields, "model"),
        kind=_first(fields, "kind", "attack"),
        genre=_first(fields, "genre", "domain"),
        language=_first(fields, "language"),
    )


def _by_place(case: Case, source: Source) -> LabelledText | None:
    """Labelled by where it lies: human.jsonl and machines/MODEL.jsonl, or .txt files under human/ and machine/."""
    if source.path.is_dir():
        *folders, name = [source.path.resolve().name, *str(case.id).split("/")]
        for i, folder in reversed(list(enumerate(folders))):
            if (label := _FOLDER_LABELS.get(folder.lower())) is not None:
                return _described(case.id, case.texts[0], label, {"topic": name, "model": "/".join(folders[i + 1 :])})
        return None
    stem = source.path.name.removesuffix(".gz").rpartition(".")[0]
    label = _FOLDER_LABELS.get(stem.lower(), _FOLDER_LABELS.get(source.path.resolve().parent.name.lower()))
    if label is None:
        return None
    # PAN 2024's ids name the same article after a prefix that differs from file to file.
    article = str(case.id).partition("/")[2]
    return _described(case.id, case.texts[0], label, {"topic": article, "model": stem, **case.fields})


def _self_labelled(dataset: Dataset, problems: Problems) -> Iterator[LabelledText]:
    unlabelled: list[str] = []
    some_labelled = False
    for case in dataset:
        if case.problem:
            continue
        try:
            label = label_of(case.fields, dataset.keys)
        except Unusable as cause:
            problems.add(case.place, str(cause))
            continue
        text = (
            _by_place(case, dataset.source) if label is None else _described(case.id, case.texts[0], label, case.fields)
        )
        if text is None:
            unlabelled.append(case.place)
        else:
            some_labelled = True
            yield text
    if unlabelled and not some_labelled:
        raise PanDetectorError(f"{unlabelled[0]}: no label; name its key with --label-key, or give the truth file too")
    for place in unlabelled:
        problems.add(place, "no label")


def _with_truth(cases: LabelledSet) -> Iterator[LabelledText]:
    for item in cases.items:
        notes = item.notes
        if cases.is_pairs:  # one human text recurs in many pairs, under many source_ids
            human = item.texts[item.labels.index(HUMAN)]
            notes = {"model": _first(notes, "source_id").partition("/")[0], **notes, "topic": opening_key(human)}
        for text, label in zip(item.texts, item.labels, strict=True):
            yield _described(item.id, text, label, notes)


def _is_truth(path: Path, keys: Keys) -> bool:
    if not path.is_file():
        return False
    start = list(islice(Source.at(path).records({"label", "is_human", *keys.columns()}), 20))
    found = {key for record in start for key in record.fields}
    return bool(found & {"label", "is_human"}) and found <= {"id", "label", "is_human", *_TRUTH_NOTES}


def input_files(paths: Sequence[Path]) -> list[Path]:
    return [file for path in paths for file in _files(path)]


def read_labelled(
    paths: Sequence[Path],
    problems: Problems,
    keys: Keys,
    sample: int | None = None,
    seed: int = 0,
    both_classes: bool = True,
) -> list[LabelledText]:
    """Distinct non-empty texts, each with a topic. A truth file belongs to the dataset before it."""
    files = input_files(paths)
    truths = [_is_truth(file, keys) or (file.is_file() and file.name.startswith("truth.")) for file in files]
    texts: dict[str, LabelledText] = {}
    empty = 0
    for i, file in enumerate(files):
        if truths[i]:
            if i == 0 or truths[i - 1]:
                raise PanDetectorError(f"{file}: this is a truth file; give its dataset before it")
            continue
        dataset = Dataset(file, problems, keys, sample, seed)
        truth = files[i + 1] if truths[i + 1 : i + 2] == [True] else None
        if dataset.is_pairs and not (truth := truth or member(file.parent, "truth")):
            raise PanDetectorError(f"{file}: pairs need their truth; give its file after this one")
        if truth:
            found = _with_truth(LabelledSet.join(dataset, Truth.read(truth, problems, keys), problems))
        else:
            found = _self_labelled(dataset, problems)
        for text in found:
            if text.text.strip():
                texts.setdefault(digest(text.text), text)
            else:
                empty += 1
    if empty:
        log.info("Left out %d empty texts", empty)
    if both_classes and {text.label for text in texts.values()} != {HUMAN, MACHINE}:
        raise PanDetectorError(f"{', '.join(map(str, paths))}: both human and machine texts are needed")
    loose = [name for name, text in texts.items() if not text.topic]
    for name, group in zip(loose, near_duplicate_groups([texts[name].text for name in loose]), strict=True):
        texts[name] = replace(texts[name], topic=f"{NO_TOPIC}{loose[group]}")
    return list(texts.values())
