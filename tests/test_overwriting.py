"""A command replaces only a file that it wrote and that is unchanged since."""

import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pan_detector.files.writing import discard, replacing_folder, write_text

from .helpers import FORMAL, STAND_IN, answers, read_lines, write, write_lines

OTHER = "tests.helpers:by_word_length"
NAMES = "a", "a.previous", "a.previous-2"


def visible(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


@pytest.fixture
def commands(cli, corpus_file, tmp_path, monkeypatch):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda _, file, **__: file.write(b"<svg/>"))  # slow
    out, few = tmp_path / "out", ("--bootstrap", 0)
    cli("predict", corpus_file, tmp_path / "answers", "--method", STAND_IN)
    labelled = corpus_file, corpus_file, out, "--variant", "homoglyphs"
    return {
        "pairs": ("pairs", corpus_file, out),
        "variants": ("variants", *labelled),
        "evaluate": ("evaluate", tmp_path / "answers", corpus_file, out, *few),
        "robustness": ("robustness", *labelled, "--method", STAND_IN, *few),
        "parquet": ("predict", corpus_file, out, "--method", STAND_IN, "--format", "parquet"),
        "raid": ("predict", corpus_file, out, "--method", STAND_IN, "--format", "raid"),
    }


@pytest.mark.parametrize("name", ["pairs", "variants", "evaluate", "robustness", "parquet", "raid"])
def test_every_command_keeps_what_was_edited_and_replaces_the_rest(name, commands, cli, tmp_path):
    cli(*commands[name], "--sample", 20)
    edited = {path: data + b"my note" for path, data in visible(tmp_path / "out").items()}
    write(tmp_path, edited)
    err = cli(*commands[name], "--sample", 30).err
    kept = {path.with_name(f"{path.name}.previous"): data for path, data in edited.items() if path.stem != "metadata"}
    assert all(f"moved to {path.name}" in err for path in kept)
    before = visible(tmp_path / "out")
    cli(*commands[name], "--sample", 40)
    after = visible(tmp_path / "out")
    assert kept.items() <= after.items() != before.items()
    assert {path.name for path in after.keys() - before.keys()} <= {"predictions.jsonl.previous-2"}


def test_no_kept_file_replaces_another(tmp_path):
    for content in "first", "second", "same":
        write(tmp_path, {"a": content})
        write_text(tmp_path / "a", "same")
    assert {path.name: data for path, data in visible(tmp_path).items()} == {
        "a": b"same",
        "a.previous": b"first",
        "a.previous-2": b"second",
    }


def test_a_link_is_kept_with_its_target(tmp_path):
    write(tmp_path, {"thesis": "mine"})
    (tmp_path / "a").symlink_to("thesis")
    write_text(tmp_path / "a", "new")
    assert [(tmp_path / name).read_text() for name in ("a", "a.previous", "thesis")] == ["new", "mine", "mine"]


def test_an_empty_file_is_no_loss(tmp_path):
    write_text(write(tmp_path, {"a": ""}) / "a", "new")
    assert visible(tmp_path) == {tmp_path / "a": b"new"}


def test_a_part_of_a_new_model_may_be_written_twice(tmp_path):
    with replacing_folder(tmp_path / "model", []) as new:
        write_text(write(new, {"part/weights": "copied"}) / "part/weights", "new")
    assert os.listdir(tmp_path / "model/part") == ["weights"]


@given(st.lists(st.tuples(st.sampled_from(["user", "product", "discard"]), st.sampled_from(NAMES)), max_size=12))
def test_no_order_of_steps_loses_what_a_user_wrote(tmp_path_factory, steps):
    folder, theirs = tmp_path_factory.mktemp("steps"), set()
    for number, (who, name) in enumerate(steps):
        if who == "user":
            theirs = theirs - {visible(folder).get(folder / name)} | {b"mine %d" % number}
            write(folder, {name: f"mine {number}"})
        elif who == "product":
            write_text(folder / name, "ours")
        else:
            discard(folder / name)
    assert set(visible(folder).values()) - {b"ours"} == theirs


@pytest.mark.parametrize("name", ["a.docx", "a.html"])
def test_explain_writes_its_page_over_no_document(name, cli, tmp_path):
    write(tmp_path, {name: "<title>Mine</title>", "b.txt": FORMAL})
    err = cli("explain", "--html", tmp_path / name, tmp_path / "b.txt", "--model", tmp_path / "none", status=2).err
    assert "no earlier page" in err
    assert sorted(os.listdir(tmp_path)) == [name, "b.txt"]


def test_explain_replaces_its_own_page(cli, tmp_path, tiny_model):
    for name in "a.txt", "b.txt":
        cli("explain", write(tmp_path, {name: FORMAL}) / name, "--html", tmp_path / "out/page", "--model", tiny_model)
    ((_, page),) = visible(tmp_path / "out").items()
    assert b"b.txt" in page


@pytest.fixture
def predict(cli, tmp_path):
    dataset = write_lines(tmp_path / "in.jsonl", [{"id": i, "text": f"text {i}"} for i in range(100)])

    def run(method=STAND_IN):
        run.err = cli("predict", dataset, tmp_path / "out", "--method", method).err
        return answers(tmp_path / "out")

    return run


def test_edited_answers_are_kept_and_not_resumed(predict, tmp_path):
    right, path = predict(), tmp_path / "out/predictions.jsonl"
    lines = read_lines(path)
    lines[70]["label"] = 1
    write_lines(path, lines)
    assert predict() == right
    assert "64 of 100" in predict.err
    assert read_lines(path.with_suffix(".jsonl.previous")) == lines


def test_another_runs_answers_are_not_resumed_when_they_are_put_back(predict, tmp_path):
    predict()
    right = predict(OTHER)
    (tmp_path / "out/predictions.jsonl.previous").replace(tmp_path / "out/predictions.jsonl")
    assert predict(OTHER) == right


@pytest.mark.parametrize(
    "body",
    [
        "from plug.deep.inner import P",
        "from . import middle; P = middle.P",
        "import importlib; P = importlib.import_module('plug.deep.inner').P",
    ],
)
def test_a_plugin_is_run_again_when_what_it_imports_has_changed(body, predict, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    main = f"def score(texts):\n    {body}\n    return [P] * len(texts)"
    write(tmp_path, {"plug/main.py": main, "plug/middle.py": "from .deep.inner import *"})
    for p, resumes in (0.1, False), (0.1, True), (0.2, False):
        write(tmp_path, {"plug/deep/inner.py": f"P = {p}"})
        found = predict("plug.main:score")
        for name in [name for name in sys.modules if name.partition(".")[0] == "plug"]:
            del sys.modules[name]
        assert (found[0], "Resuming" in predict.err) == (p, resumes)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("predict in.jsonl -", "piped input only"),
        ("scan in.jsonl -", "piped input only"),
        ("evaluate in.jsonl in.jsonl -", "piped input only"),
        ("train in.jsonl --out -", "piped input only"),
        ("explain in.jsonl --html=-", "piped input only"),
        ("tira check . -", "piped input only"),
        ("predict in.jsonl out --method length --method=fast", "takes one --method"),
        ("scan in.jsonl out --model a --model b", "takes one --model"),
    ],
)
def test_slips_in_a_command_are_errors(words, cause, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"in.jsonl": '{"text": "bees", "label": 1}'}))
    assert cause in cli(*words.split(), status=2).err
    assert os.listdir() == ["in.jsonl"]
