import os
import shutil
import subprocess
import sys

import pytest

from pan_detector.files.writing import replacing_folder
from pan_detector.running.journal import open_journal

from .helpers import ROOT, STAND_IN, answers, stand_in, write, write_lines

TEXTS = [f"text number {i}" for i in range(100)]
EXPECTED = dict(enumerate(stand_in(TEXTS)))
METHOD = f"{__name__}:watched"
scored = []


def watched(texts):
    if os.environ.get("DIE_AT") in texts:
        os._exit(9)
    if os.environ.get("FAIL_AT") in texts:
        raise MemoryError("for a while")
    if path := os.environ.get("SHRINK"):
        os.truncate(path, min(os.path.getsize(path), 100_000))
    scored.extend(texts)
    return stand_in(texts)


@pytest.fixture
def dataset(tmp_path):
    scored.clear()
    return write_lines(tmp_path / "in.jsonl", [{"id": i, "text": text} for i, text in enumerate(TEXTS)])


def in_another_process(dataset, out, **options):
    command = [sys.executable, ROOT / "entrypoint.py", dataset, out, "--method", METHOD]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, **options)


def test_a_killed_run_resumes(dataset, cli, tmp_path):
    out = tmp_path / "out"
    assert in_another_process(dataset, out, env={**os.environ, "DIE_AT": TEXTS[70]}).returncode == 9
    assert len(answers(out)) == 64
    with (out / "predictions.jsonl").open("a") as file:
        file.write('{"id": 64, "lab')
    assert "64 of 100" in cli("predict", dataset, out, "--method", METHOD).err
    assert (answers(out), scored) == (EXPECTED, TEXTS[64:])
    assert [path.name for path in out.glob("*.jsonl")] == ["predictions.jsonl"]


def test_a_killed_run_leaves_no_piped_text_on_disk(dataset, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    environment = {**os.environ, "DIE_AT": TEXTS[70], "TMPDIR": str(temporary)}
    assert in_another_process("-", tmp_path / "out", input=dataset.read_text(), env=environment).returncode == 9
    assert (len(answers(tmp_path / "out")), os.listdir(temporary)) == (64, [])


def test_a_full_disk_leaves_whole_lines(dataset, cli, tmp_path):
    resource = pytest.importorskip("resource")
    out = tmp_path / "out"
    done = in_another_process(dataset, out, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
    assert done.returncode == 2
    assert "cannot write" in done.stderr
    assert 32 < len(answers(out)) < 64
    cli("predict", dataset, out, "--method", METHOD)
    assert answers(out) == EXPECTED


def test_a_passing_failure_is_scored_when_resumed(dataset, cli, tmp_path, monkeypatch):
    out = tmp_path / "out"
    monkeypatch.setenv("FAIL_AT", TEXTS[7])
    cli("predict", dataset, out, "--method", METHOD, status=3)
    assert answers(out) == {**EXPECTED, 7: 0.5}
    monkeypatch.delenv("FAIL_AT")
    scored.clear()
    for _ in range(2):
        cli("predict", dataset, out, "--method", METHOD)
        assert (list(answers(out).items()), scored) == (list(EXPECTED.items()), [TEXTS[7]])


def test_an_input_that_shrinks_is_an_error(dataset, cli, tmp_path, monkeypatch):
    lines = [{"id": i, "text": text, "padding": "x" * 2000} for i, text in enumerate(TEXTS)]
    monkeypatch.setenv("SHRINK", str(write_lines(dataset, lines)))
    err = cli("predict", dataset, tmp_path / "out", "--method", METHOD, status=2).err
    assert "changed during the run: only 48 of its 100 cases" in err
    monkeypatch.delenv("SHRINK")
    cli("predict", write_lines(dataset, lines), tmp_path / "out", "--method", METHOD)
    assert answers(tmp_path / "out") == EXPECTED


def test_two_runs_never_mix(dataset, cli, tmp_path):
    out = tmp_path / "out"
    cli("predict", dataset, out, "--method", STAND_IN)
    assert "moved to predictions.jsonl.previous" in cli("predict", dataset, out, "--method", METHOD).err
    assert scored == TEXTS
    write_lines(dataset, [{"id": 0, "text": "changed"}])
    cli("predict", dataset, out, "--method", METHOD)
    assert answers(out) == {0: stand_in(["changed"])[0]}


def test_a_second_run_is_kept_out(dataset, tmp_path):
    with open_journal(tmp_path / "out" / "predictions.jsonl", {}):
        done = in_another_process(dataset, tmp_path / "out")
    assert done.returncode == 2
    assert "another run is writing here" in done.stderr


def test_an_input_is_never_overwritten(dataset, cli, tmp_path):
    path = dataset.rename(tmp_path / "predictions.jsonl")
    before = path.read_bytes()
    assert "overwrite the input" in cli("predict", path, tmp_path, "--method", STAND_IN, status=2).err
    assert path.read_bytes() == before


def test_each_distinct_text_is_scored_once(dataset, cli, tmp_path):
    write_lines(dataset, [{"id": i, "text1": TEXTS[0], "text2": text} for i, text in enumerate(TEXTS)])
    cli("predict", dataset, tmp_path / "out", "--method", METHOD)
    assert scored == TEXTS
    assert answers(tmp_path / "out")[5] == pytest.approx(((1 - EXPECTED[5]) - (1 - EXPECTED[0]) + 1) / 2)


def test_a_log_gets_progress_lines(dataset, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("pan_detector.system.progress.SECONDS_BETWEEN_LINES", 0)
    assert "Answering: 32/100, about" in cli("predict", dataset, tmp_path / "out", "--method", STAND_IN).err


def test_a_folder_is_replaced_only_by_a_complete_one(tmp_path):
    folder = tmp_path / "model"
    with replacing_folder(folder, []) as new:
        (new / "first").touch()
    with pytest.raises(KeyboardInterrupt), replacing_folder(folder, ["first"]) as new:
        (new / "second").touch()
        raise KeyboardInterrupt
    assert list(contents(folder)) == ["first"]


OURS = ["weights", "stale", "holdout/dataset", "spans/index", "old/part"]
THEIRS = {"notes.md": "mine", "holdout/remarks": "mine", "runs/1/log": "mine"}


def model_with_notes(folder):
    with replacing_folder(folder, []) as new:
        write(new, dict.fromkeys(OURS, "old"))
    return write(folder, THEIRS)


def retrain(folder):
    with replacing_folder(folder, OURS) as new:
        (new / "weights").write_text("new")


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("[!.]*") if path.is_file()}


def test_a_replaced_folder_keeps_what_the_user_put_there(tmp_path):
    folder = model_with_notes(tmp_path / "model")
    (folder / "link").symlink_to("nowhere")
    (folder / "empty").mkdir()
    write(folder, {"stale": "edited", "weights": "edited", "weights.previous": "mine"})
    with replacing_folder(folder, OURS) as new:
        write(new, {"weights": "new", "notes.md": "new"})
    kept = {"notes.md.previous": "mine", "stale.previous": "edited", "weights.previous-2": "edited"}
    assert contents(folder) == {**THEIRS, **kept, "weights": "new", "notes.md": "new", "weights.previous": "mine"}
    assert (os.readlink(folder / "link"), (folder / "empty").is_dir(), (folder / "old").exists()) == (
        "nowhere",
        True,
        False,
    )


def test_training_over_a_model_keeps_the_users_files_and_clears_a_killed_runs(
    tiny_model, tiny_preset, corpus_file, cli, tmp_path
):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    for name in ("notes.md", "holdout/remarks", "../.model.partial/.scratch/left"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("mine")
    cli("train", corpus_file, "--out", folder, "--preset", tiny_preset, "--holdout", 0.2)
    assert sorted(os.listdir(tmp_path)) == [".model.lock", "model"]
    found = {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}
    ours = {path.relative_to(tiny_model) for path in tiny_model.rglob("*") if path.is_file()}
    assert {path.as_posix() for path in found ^ ours} == {"notes.md", "holdout/remarks"}
    cli("predict", corpus_file, tmp_path / "out", "--model", folder, "--sample", 2)


KILLED_AT_EACH_STEP = """
import itertools, os, sys
from pathlib import Path
from pan_detector.files.writing import replacing_folder

for folder in sorted(Path(sys.argv[1]).glob("*/model")):
    if not os.fork():
        steps, last = itertools.count(), int(folder.parent.name)
        changes = {"os.mkdir", "os.link", "os.rename", "os.remove", "os.rmdir"}
        sys.addaudithook(lambda event, _: event in changes and next(steps) == last and os._exit(9))
        with replacing_folder(folder, sys.argv[2:]) as new:
            (new / "weights").write_text("new")
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_at_any_step_loses_none_of_the_users_files(tmp_path):
    folders = [model_with_notes(tmp_path / f"{step:02}" / "model") for step in range(40)]
    statuses = subprocess.check_output([sys.executable, "-c", KILLED_AT_EACH_STEP, tmp_path, *OURS], cwd=ROOT).split()
    assert (statuses[0], statuses[-1]) == (b"9", b"0")
    for folder in folders:
        retrain(folder)
        assert contents(folder) == {**THEIRS, "weights": "new"}
