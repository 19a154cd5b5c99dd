"""The image under the real tira-run. CONTRIBUTING.md says how to point these tests at an engine."""

import os
import shlex
import subprocess
import sys

import pytest
import yaml

from pan_detector.errors import PanDetectorError
from pan_detector.files.problems import Problems
from pan_detector.pan.cases import Dataset
from pan_detector.submission import check
from pan_detector.submission.config import Submission

from .helpers import ROOT, answers, offline, read_lines, unavailable, write_lines

SETTINGS = yaml.safe_load((ROOT / "tira.yml").read_text())
BUILD_FLAGS = os.environ.get("BUILD_FLAGS", "")


@pytest.fixture(scope="module")
def engine():
    if "BUILD_FLAGS" not in os.environ:
        unavailable("building the image takes minutes; set BUILD_FLAGS, even to nothing, to ask for it")
    return check.engine() if "--format docker" not in BUILD_FLAGS else "podman"


@pytest.fixture(scope="module")
def image(engine):
    return check.build(Submission.from_yaml(ROOT / "tira.yml"), ROOT, engine, shlex.split(BUILD_FLAGS))


@pytest.fixture
def real(shared, cli, tmp_path):
    """Puts three real cases in tmp_path/in, and returns the host's answers."""

    def prepare(name):
        write_lines(tmp_path / "in" / "dataset.jsonl", read_lines(shared / "eval" / name / "dataset.jsonl")[:3])
        cli("predict", tmp_path / "in", tmp_path / "host")
        return pytest.approx(answers(tmp_path / "host"), abs=0.01)

    return prepare


def test_tira_check_on_pairs(engine, image, real, tmp_path):
    expected = real("news")
    command = [sys.executable, "-m", "pan_detector", "tira", "check", tmp_path / "in", tmp_path / "out"]
    options = ["--engine", engine, "--build-flags", BUILD_FLAGS]  # every layer is cached by now
    done = subprocess.run([*offline(), *command, *options], cwd=ROOT, capture_output=True, text=True)
    assert "answered all 3 cases" in done.stdout, done.stderr
    assert answers(tmp_path / "out") == expected


def test_tira_run_without_a_command_on_single_texts(image, real, tmp_path):
    expected = real("learners")
    (tmp_path / "out").mkdir()
    places = ["--input-directory", tmp_path / "in", "--output-directory", tmp_path / "out"]
    subprocess.run([*offline(), check.tira_run(), "--image", image, *places], check=True)
    assert answers(tmp_path / "out") == expected


def test_a_plain_run_as_nobody_with_a_read_only_root(engine, image, real, tmp_path):
    expected = real("short")
    (tmp_path / "out").mkdir()
    (tmp_path / "out").chmod(0o777)
    limits = ["--network=none", "--read-only", "--user=54321:54321", "--workdir=/usr", "--env=HOME=/nowhere"]
    limits += ["--read-only-tmpfs=false", "--passwd=false"] if engine == "podman" else []
    mounts = [f"--volume={tmp_path / 'in'}:/in:ro", f"--volume={tmp_path / 'out'}:/out"]
    command = [engine, "run", "--rm", *limits, *mounts, image, "/in/dataset.jsonl", "/out"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "model /opt/pan-detector/models/default" in done.stderr.splitlines()[0]
    assert answers(tmp_path / "out") == expected


def test_the_image_is_at_most_3_gb(engine, image):
    assert int(subprocess.check_output([engine, "image", "inspect", "--format={{.Size}}", image])) <= 3e9


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ([{"id": 1, "label": 0.1}, {"id": 2, "label": 1}], None),
        ([{"id": 1, "label": 0.1}], "1 of 2 cases have no answer"),
        ([{"id": 1, "label": 0.1}, {"id": "2", "label": 1}], "not in the dataset"),
        ([{"id": 1, "label": 0.1}, {"id": 1, "label": 1}], "repeated"),
        ([{"id": 1, "is_human": 0.1}], "the keys are not id and label"),
        ([{"id": 1, "label": float("nan")}], "not a number from 0 to 1"),
        ([{"id": 1, "label": 0.5}, {"id": 2, "label": 0.5}], "every answer is 0.5"),
    ],
)
def test_answers_are_checked(lines, fault, tmp_path):
    dataset = Dataset(write_lines(tmp_path / "in.jsonl", [{"id": i, "text": ""} for i in (1, 2)]), Problems())
    found = check.answer_fault(dataset, write_lines(tmp_path / "answers.jsonl", lines))
    assert found is None if fault is None else fault in found


@pytest.mark.parametrize(
    "change",
    [{"command": 'echo "x"'}, {"build_args": {"MODEL": "my model"}}, {"resources": {"gpus": 1}}, {"imgae": ""}],
)
def test_settings_that_tira_would_trip_on(change, tmp_path):
    with pytest.raises(PanDetectorError, match=r"tira\.yml"):
        Submission.checked(SETTINGS | change, tmp_path / "tira.yml")


def test_tira_command(cli, tmp_path):
    def git(*arguments):
        subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments], cwd=tmp_path)

    config, model = tmp_path / "tira.yml", str(ROOT / "models/default")
    config.write_text(yaml.safe_dump(SETTINGS | {"build_args": {"MODEL": model}, "mount_hf_models": ["a/b", "c/d"]}))
    command = "tira", "command", "--config", config
    assert "not a git repository" in cli(*command, status=2).err
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(*arguments)
    assert "needs a remote" in cli(*command, status=2).err
    git("remote", "add", "origin", str(tmp_path))
    words = shlex.split(cli(*command).out)
    assert words[:2] == ["tira-cli", "code-submission"]
    assert words[words.index("--command") + 1] == SETTINGS["command"]
    assert words[-4] == f"--build-args=--build-arg=MODEL={model} --build-arg=MOUNTED=a/b,c/d"
    write_lines(tmp_path / "mine" / "passages.jsonl", [{"text": "PAN's text"}])
    assert "commit or ignore" in cli(*command, status=2).err
    git("add", ".")
    git("commit", "-m", "Add a model")
    assert "mine/passages.jsonl quotes training texts" in cli(*command, status=2).err
