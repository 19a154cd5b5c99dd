"""Labelled texts from any of the layouts that people train on."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import PanDetectorError
from ..files.problems import Problems, warn_once
from ..files.source import SUFFIXES, Source, files_under, member, stem_of
from ..text.labelled import HUMAN, MACHINE, LabelledText
from ..text.overlap import near_duplicate_groups
from ..text.words import digest, opening_key
from .cases import Case, Dataset
from .labelled_set import LabelledSet
from .labels import Labels
from .layout import Keys, Unusable
from .truth import folded_source

log = logging.getLogger(__name__)
_TRUTH_NOTES = ("source_id", "source", "model", "genre", "topic", "kind", "language", "domain")
NO_TOPIC = "~"  # starts the name of a group of near-duplicates that stands in for a topic
_FOLDER_LABELS = {"human": HUMAN, "humans": HUMAN, **dict.fromkeys(("machine", "machines", "ai", "llm"), MACHINE)}


def _data_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.name.lower().endswith(SUFFIXES) and path.is_file())


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if dataset := member(path, "dataset"):
        return [dataset, *filter(None, [member(path, "truth")])]
    if corpus := member(path, "corpus"):
        return [corpus]
    named = [file for file in _data_files(path) if stem_of(file).lower() in _FOLDER_LABELS]
    named.sort(key=lambda file: _FOLDER_LABELS[stem_of(file).lower()])
    if not (named := named + _data_files(path if path.name == "machines" else path / "machines")):
        return [path]
    for file in sorted({*_data_files(path)} - {*named}):
        warn_once(f"{file}: left out, since its name gives no class; to use it, give it as an argument")
    trees = (tree for tree in sorted(path.iterdir()) if tree.name.lower() in _FOLDER_LABELS)
    return named + [tree for tree in trees if files_under(tree, (".txt",))]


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
        quotable=fields.get("quotable") is not False,
    )


def _file_label(path: Path) -> int | None:
    """By its name, or by lying in PAN's machines/ beside human.jsonl. No other folder labels a file's rows."""
    folder = path.absolute().parent
    in_pan = folder.name == "machines" and member(folder.parent, "human")
    return _FOLDER_LABELS.get(stem_of(path).lower(), MACHINE if in_pan else None)


def _in_tree(case: Case, root: str) -> LabelledText | None:
    """A .txt file is labelled by the nearest folder called human or machine."""
    *folders, name = [root, *str(case.id).split("/")]
    for i, folder in reversed(list(enumerate(folders))):
        if (label := _FOLDER_LABELS.get(folder.lower())) is not None:
            return _described(case.id, case.texts[0], label, {"topic": name, "model": "/".join(folders[i + 1 :])})
    return None


def _self_labelled(dataset: Dataset, problems: Problems) -> Iterator[LabelledText]:
    source, cases = dataset.source, [case for case in dataset if not case.problem]
    labels = Labels([case.fields for case in cases], dataset.keys, source.name, dataset.layout.texts)
    root = source.path.resolve().name if source.path.is_dir() else None
    file_label = _file_label(source.path)
    unlabelled: list[str] = []
    by_place: Counter[int] = Counter()
    for case in cases:
        try:
            label = labels.of(case.fields)
        except Unusable as cause:
            problems.add(case.place, str(cause))
            continue
        if label is not None:
            yield _described(case.id, case.texts[0], label, case.fields)
            continue
        text = None
        if root is not None:
            text = _in_tree(case, root)
        elif file_label is not None:
            # PAN 2024's ids name the same article after a prefix that differs from file to file.
            notes = {"topic": str(case.id).partition("/")[2], "model": stem_of(source.path), **case.fields}
            text = _described(case.id, case.texts[0], file_label, notes)
        if text is None:
            unlabelled.append(case.place)
        else:
            by_place[text.label] += 1
            yield text
    if by_place:
        how = "the file's name" if root is None else "the folders' names"
        log.info("%s: labelled by %s: %d human, %d machine", source.name, how, by_place[HUMAN], by_place[MACHINE])
    if unlabelled and len(unlabelled) == len(cases):
        ways = "name its key with --label-key, give the truth file too, or call the file human or machine"
        raise PanDetectorError(f"{unlabelled[0]}: no label; {ways}")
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
    labels = {"label", "is_human", *keys.label_keys()}
    found = {key for record in islice(Source.at(path).records(labels | keys.columns()), 20) for key in record.fields}
    return path.name.startswith("truth.") or (bool(found & labels) and found <= {"id", *labels, *_TRUTH_NOTES})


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
    truths = [_is_truth(file, keys) for file in files]
    texts: dict[str, LabelledText] = {}
    spellings: dict[str, str] = {}
    empty = disputed = 0
    for i, file in enumerate(files):
        if truths[i]:
            if i == 0 or truths[i - 1]:
                raise PanDetectorError(f"{file}: this is a truth file; give its dataset before it")
            continue
        dataset = Dataset(file, problems, keys, sample, seed)
        truth = files[i + 1] if truths[i + 1 : i + 2] == [True] else None
        if dataset.is_pairs and not (truth := truth or member(file.parent, "truth")):
            raise PanDetectorError(f"{file}: pairs need their truth; give its file after this one")
        joined = truth and LabelledSet.join(dataset, truth, problems)
        for text in _with_truth(joined) if joined else _self_labelled(dataset, problems):
            if text.text.strip():
                source = spellings.setdefault(folded_source(text.source), text.source)
                first = texts.setdefault(digest(text.text), replace(text, source=source))
                disputed += first.label != text.label
            else:
                empty += 1
    if empty:
        log.info("Left out %d empty texts", empty)
    if disputed:
        log.warning("%d texts recur with the other label; the first label counts", disputed)
    if both_classes and {text.label for text in texts.values()} != {HUMAN, MACHINE}:
        raise PanDetectorError(f"{', '.join(map(str, paths))}: both human and machine texts are needed")
    loose = [name for name, text in texts.items() if not text.topic]
    for name, group in zip(loose, near_duplicate_groups([texts[name].text for name in loose]), strict=True):
        texts[name] = replace(texts[name], topic=f"{NO_TOPIC}{loose[group]}")
    return list(texts.values())
