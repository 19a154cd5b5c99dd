"""The image under the real tira-run. CONTRIBUTING.md says how to point these tests at an engine."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tomllib

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder
from huggingface_hub import constants
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pan_detector.errors import PanDetectorError
from pan_detector.files.problems import Problems
from pan_detector.networks.hub import fetch, weights
from pan_detector.networks.loading import load
from pan_detector.networks.spec import Checkpoint, checkpoints
from pan_detector.pan.cases import Dataset
from pan_detector.submission import check
from pan_detector.submission.config import Submission
from pan_detector.submission.mounts import mount_fault

from . import tiny
from .helpers import ROOT, answers, offline, read_lines, unavailable, write_lines

SETTINGS = yaml.safe_load((ROOT / "tira.yml").read_text())
BUILD_FLAGS = f"--build-arg PAN_DETECTOR_MIRROR=/absent {os.environ.get('BUILD_FLAGS', '')}"
# A model wrote both texts: the first as an assistant would, and the second as someone in a forum might.
GERMAN_PAIR = {
    "id": "german",
    "text1": (
        "Das Fahrrad spielt eine entscheidende Rolle für die nachhaltige Mobilität in modernen Städten. Es bietet "
        "nicht nur zahlreiche gesundheitliche Vorteile, sondern trägt auch maßgeblich zur Reduzierung von Emissionen "
        "bei. Darüber hinaus ist es wichtig, die Infrastruktur kontinuierlich zu verbessern, um die Sicherheit aller "
        "Verkehrsteilnehmer zu gewährleisten. Insgesamt lässt sich sagen, dass die Förderung des Radverkehrs ein "
        "wesentlicher Schritt in Richtung einer lebenswerten und umweltfreundlichen Zukunft ist."
    ),
    "text2": (
        "also bei mir wars damals das Tretlager (glaub ich jedenfalls), der Typ vom Laden hinterm Bahnhof wollte 85 "
        "Euro dafür haben!! Habs dann mit meinem Schwager selber gemacht, der hat so einen Abzieher, ging aber auch "
        "erst beim dritten mal weil rechts ja Linksgewinde ist, wusste keiner von uns. Knacken tuts übrigens immer "
        "noch, bloß nich mehr so doll wie vorher. Kann auch sein das es vom Sattel kommt, keine Ahnung ehrlich gesagt."
    ),
}


def git(folder, *arguments):
    identity = "-c", "user.name=test", "-c", "user.email=test@example.org"
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def write_model(folder, **passage):
    """Enough of one for the tooling."""
    write_lines(folder / "manifest.json", [{"format": 2, "files": {"passages.jsonl": "", "pièces/a b": ""}}])
    write_lines(folder / "passages.jsonl", [passage])
    write_lines(folder / "pièces/a b", [{"model": folder.name}])


def choose(context, out, **variables):
    """The build's first stage."""
    command = [sys.executable, context / "docker/choose.py", context, out]
    return subprocess.run(command, env=variables, capture_output=True, text=True)


@pytest.fixture
def clone(tmp_path):
    """A participant's, with a model that git ignores and a plug-in."""
    clone = tmp_path / "clone"
    shutil.copytree(ROOT / "docker", clone / "docker")
    shutil.copy(ROOT / ".gitignore", clone)
    for name in ("models/default", "my-models/mine"):
        write_model(clone / name)
    write_model(clone / "my-models/mine/languages")
    for name in ("models/default/.languages.lock", "models/default/.languages.partial/spans.faiss"):
        write_lines(clone / name, [])
    write_lines(clone / "my-models/mine/holdout/dataset.jsonl", [{"text": "PAN's text"}])
    for name in ("mine.py", "requirements.txt"):
        write_lines(clone / "plugins" / name, [])
    change = {"build_args": {"MODEL": "my-models/mine", "DEVICE": "cuda"}, "resources": {"gpus": 1}}
    (clone / "tira.yml").write_text(yaml.safe_dump(SETTINGS | change | {"mount_hf_models": ["a/b", "c/d"]}))
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"], ["remote", "add", "origin", clone]):
        git(clone, *arguments)
    return clone


def test_the_engine_follows_the_socket(tmp_path, monkeypatch):
    for name in ("docker", "podman"):
        (tmp_path / name).symlink_to(shutil.which("true"))
    monkeypatch.setenv("PATH", str(tmp_path))
    for host, expected in (("", "docker"), (f"unix://{tmp_path}/podman.sock", "podman")):
        monkeypatch.setenv("DOCKER_HOST", host)
        assert check.engine() == expected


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
    """Puts three real cases and any others in tmp_path/in, and returns the host's answers."""

    def prepare(name, *others):
        cases = read_lines(shared / "eval" / name / "dataset.jsonl")[:3]
        write_lines(tmp_path / "in" / "dataset.jsonl", [*cases, *others])
        cli("predict", tmp_path / "in", tmp_path / "host")
        return pytest.approx(answers(tmp_path / "host"), abs=0.01)

    return prepare


def test_tira_check_on_english_and_german_pairs(engine, image, real, tmp_path):
    expected = real("news", GERMAN_PAIR)
    command = [sys.executable, "-m", "pan_detector", "tira", "check", tmp_path / "in", tmp_path / "out"]
    options = ["--engine", engine, "--build-flags", BUILD_FLAGS]  # every layer is cached by now
    done = subprocess.run([*offline(), *command, *options], cwd=ROOT, capture_output=True, text=True)
    assert "answered all 4 cases" in done.stdout, done.stderr
    assert answers(tmp_path / "out")["german"] > 0.5  # without the encoder in the image, it would be 0.5
    assert answers(tmp_path / "out") == expected


def test_tira_run_without_a_command_on_single_texts(image, real, tmp_path):
    expected = real("learners")
    (tmp_path / "out").mkdir()
    places = ["--input-directory", tmp_path / "in", "--output-directory", tmp_path / "out"]
    subprocess.run([*offline(), *check.tira_run(), "--image", image, *places], check=True)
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


def test_a_mounted_main_without_the_gpu_that_the_image_was_built_for(image, real, tmp_path):
    """As on TIRA, the mounted model is a later commit than the manifest's. It hides the image's own copy."""
    expected = real("short")
    lm = json.loads((ROOT / "models/default/manifest.json").read_bytes())["pipeline"]["lms"][0]
    mounted = tmp_path / "hub" / f"models--{lm['name'].replace('/', '--')}"
    shutil.copytree(fetch(Checkpoint(name=lm["name"], revision=lm["revision"])), mounted / "snapshots" / ("a" * 40))
    (mounted / "refs").mkdir()
    (mounted / "refs/main").write_text("a" * 40)
    (tmp_path / "out").mkdir()
    places = ["--input-directory", tmp_path / "in", "--output-directory", tmp_path / "out"]
    log, stray = ">>$outputDir/log 2>&1", r"printf '\277'"  # not UTF-8, like what podman may add to the output
    command = f"{stray}; ls $HF_HUB_CACHE/*/snapshots {log}; touch /opt/setup/cuda.txt; {SETTINGS['command']} {log}"
    options = ["--image", image, "--command", command, *places, "--mount-hf-model", lm["name"]]
    variables = os.environ | {"HF_HUB_CACHE": str(tmp_path / "hub")}
    subprocess.check_call([*offline(), *check.tira_run(), *options], env=variables)
    printed = (tmp_path / "out/log").read_text()
    assert ("a" * 40 in printed, lm["revision"] in printed) == (True, False)
    assert "NO USABLE GPU" in printed
    assert "device cpu" in printed
    assert answers(tmp_path / "out") == expected


def test_the_image_is_at_most_3_gb_beside_the_networks_for_other_languages(engine, image):
    english, others = (
        {fetch(model) for manifest in (ROOT / "models/default").glob(name) for model in checkpoints(manifest)}
        for name in ("manifest.json", "languages/manifest.json")
    )
    added = sum(path.stat().st_size for folder in others - english for path in weights(folder))
    assert int(subprocess.check_output([engine, "image", "inspect", "--format={{.Size}}", image])) <= 3e9 + added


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
    [
        {"command": 'echo "x"'},
        {"build_args": {"MODEL": "my model"}},
        {"resources": {"gpus": 1}},
        {"imgae": ""},
        {"build_secrets": {"hf_token": "my token"}},
        {"build_secrets": {"token": "a"}},
    ],
)
def test_settings_that_tira_would_trip_on(change, tmp_path):
    with pytest.raises(PanDetectorError, match=r"tira\.yml"):
        Submission.checked(SETTINGS | change, tmp_path / "tira.yml")


def test_tira_command(cli, tmp_path):
    config, model = tmp_path / "tira.yml", "model"
    write_model(tmp_path / model)
    change = {"build_args": {"MODEL": model}, "build_secrets": {"hf_token": "~/t"}, "mount_hf_models": ["a/b", "c/d"]}
    config.write_text(yaml.safe_dump(SETTINGS | change))
    command = "tira", "command", "--config", config
    assert "not a git repository" in cli(*command, status=2).err
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(tmp_path, *arguments)
    assert "needs a remote" in cli(*command, status=2).err
    git(tmp_path, "remote", "add", "origin", str(tmp_path))
    printed = cli(*command)
    assert "c/d is to be mounted, but it is not in" in printed.err
    words = shlex.split(printed.out)
    assert words[:2] == ["tira-cli", "code-submission"]
    assert words[words.index("--command") + 1] == SETTINGS["command"]
    secret = f"--secret=id=hf_token,src={os.path.expanduser('~/t')}"
    assert words[-4] == f"--build-args=--build-arg=MODEL={model} --build-arg=MOUNTED=a/b,c/d {secret}"
    write_lines(tmp_path / "mine" / "passages.jsonl", [{"text": "PAN's text"}])
    assert "commit or ignore" in cli(*command, status=2).err
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "Add a model")
    assert "mine/passages.jsonl quotes training texts" in cli(*command, status=2).err


def test_a_rebuild_from_the_uploaded_code_holds_what_tira_yml_names(clone, cli, tmp_path):
    def rebuilt(name):
        """tira-cli zips the tracked files, and builds from them with no build arguments."""
        git(clone, "checkout-index", "--all", "--force", f"--prefix={tmp_path}/code/")
        return choose(tmp_path / "code", tmp_path / name)

    command = "tira", "command", "--config", clone / "tira.yml"
    assert "no model in my-models/mine" in rebuilt("early").stderr
    git(clone, *shlex.split(cli(*command, status=2).err.split("`")[1])[1:])
    git(clone, "commit", "-m", "Add my model")
    cli(*command)
    assert rebuilt("image").returncode == 0
    image = tmp_path / "image"
    assert read_lines(image / "own/models/default/pièces/a b") == [{"model": "mine"}]
    assert read_lines(image / "own/models/default/languages/pièces/a b") == [{"model": "languages"}]
    assert (image / "download/mounted").read_text() == "a/b,c/d"
    found = {path.relative_to(image).as_posix() for path in image.rglob("*")}
    assert found >= {"packages/cuda.txt", "own/plugins/mine.py", "plugin-packages/requirements.txt"}
    assert found >= {"download/model/manifest.json", "download/model/languages/manifest.json"}
    assert not found & {"packages/cpu.txt", "own/models/default/holdout"}


def test_build_arguments_override_tira_yml(clone, tmp_path):
    shutil.rmtree(clone / "plugins")
    assert choose(clone, tmp_path / "image", MODEL="models/default", DEVICE="cpu", MOUNTED="").returncode == 0
    assert read_lines(tmp_path / "image/own/models/default/pièces/a b") == [{"model": "default"}]
    assert [path.name for path in tmp_path.glob("image/packages/c*")] == ["cpu.txt"]
    assert (tmp_path / "image/download/mounted").read_text() == "a/b,c/d"
    assert "use cpu or cuda" in choose(clone, tmp_path / "other", DEVICE="gpu").stderr


def test_what_a_run_leaves_in_a_model_stays_out_of_git_the_image_and_the_wheel(clone, tmp_path):
    assert b"/." not in subprocess.check_output(["git", "ls-files", "models"], cwd=clone)
    assert choose(clone, tmp_path / "image", MODEL="models/default").returncode == 0
    assert not [*tmp_path.glob("image/own/models/**/.*")]
    shutil.copy(ROOT / "pyproject.toml", clone)
    packed = {file.distribution_path for file in WheelBuilder(str(clone)).recurse_included_files()}
    assert packed == {f"pan_detector/models/default/{own}" for own in ("manifest.json", "passages.jsonl", "pièces/a b")}


def test_training_texts_stay_out_of_the_uploaded_code(clone, cli):
    command = "tira", "command", "--config", clone / "tira.yml"
    write_model(clone / "my-models/mine", text="PAN's text")
    assert "--compile-from-code will fail" in cli(*command).err
    git(clone, "add", "-f", "my-models/mine/holdout")
    git(clone, "commit", "-m", "Add too much")
    assert "holdout/dataset.jsonl is held-out data" in cli(*command, status=2).err


def test_settings_that_the_build_would_not_read(cli):
    assert "reads only tira.yml" in cli("tira", "command", "--config", "other.yml", status=2).err


def test_a_model_whose_blobs_are_shared_is_not_mounted(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    blob = write_lines(tmp_path / "models--a--b/blobs/etag", [])
    (snapshot := tmp_path / "models--a--b/snapshots/commit").mkdir(parents=True)
    (snapshot / "model.safetensors").symlink_to("../../blobs/etag")
    assert mount_fault("a/b") is None
    blob.unlink()
    blob.symlink_to(write_lines(tmp_path / "blobs/00/hash", []))
    (tmp_path / "tira.yml").write_text(yaml.safe_dump(SETTINGS | {"mount_hf_models": ["a/b"]}))
    write_lines(tmp_path / "dataset.jsonl", [{"id": 1, "text": ""}])
    refusal = cli("tira", "check", tmp_path, "--config", tmp_path / "tira.yml", status=2).err
    assert "`hf cache rm model/a/b`, then `HF_HUB_DISABLE_SHARED_BLOBS=1 hf download a/b`" in refusal


@pytest.mark.parametrize("has_attributes", [True, False])
def test_a_clone_with_autocrlf_keeps_every_byte(has_attributes, tmp_path):
    small = (path for path in (ROOT / "models/default").rglob("*.*") if path.stat().st_size < 300_000)
    names = ["docker/install.sh", "docker/pan-detector", *(path.relative_to(ROOT) for path in small)]
    for name in names + [".gitattributes"] * has_attributes:
        (tmp_path / "origin" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "origin" / name)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(tmp_path / "origin", *arguments)
    git(tmp_path, "clone", "--config", "core.autocrlf=true", "origin", "clone")
    changed = {str(name) for name in names if (tmp_path / "clone" / name).read_bytes() != (ROOT / name).read_bytes()}
    assert not changed if has_attributes else changed >= {"docker/install.sh", "models/default/manifest.json"}


def test_every_dependency_is_pinned_for_the_image():
    """The build's `pip check` sees to the dependencies of these."""
    lines = "".join((ROOT / "docker" / name).read_text() for name in ("requirements.txt", "cpu.txt")).splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    for needed in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        if not needed.marker or needed.marker.evaluate({"sys_platform": "linux"}):
            assert pins[canonicalize_name(needed.name)] in needed.specifier


@pytest.mark.parametrize(
    ("part", "change", "mounted", "error"),
    [
        ("", {}, "", None),
        ("", {"encoder": None}, "", None),
        ("", {"lms": [{"name": "a/b", "revision": None}]}, "a/b", None),
        ("", {"lms": [{"name": "a/b", "revision": None}]}, "", "a/b is not on this machine"),
        ("", {"encoder": {"name": "tiny", "revision": None, "sha256": ["0" * 64]}}, "", "are damaged"),
        ("languages", {"lms": [{"name": "a/b", "revision": None}]}, "a/b", None),
        ("languages", {"lms": [{"name": "a/b", "revision": None}]}, "", "a/b is not on this machine"),
    ],
)
def test_the_download_step_runs_on_the_files_that_it_copies(part, change, mounted, error, tmp_path):
    lines = (ROOT / "Dockerfile").read_text().splitlines()
    for *sources, target in (line.split()[1:] for line in lines if line.startswith("COPY ")):
        if target.startswith("/opt/setup/pan_detector"):
            (tmp_path / target[1:]).mkdir(parents=True, exist_ok=True)
            for source in sources:
                shutil.copy(ROOT / source, tmp_path / target[1:])
    shutil.copy(ROOT / "docker/fetch_models.py", tmp_path / "opt/setup")
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        write_lines(tmp_path / "tiny" / name, [{}])
    model = {"name": "tiny", "revision": None, "fingerprint": None}  # the keys of format 1
    pipeline = {"lms": [model], "encoder": model}
    write_lines(tmp_path / "model/manifest.json", [{"pipeline": pipeline}])
    write_lines(tmp_path / "model" / part / "manifest.json", [{"pipeline": pipeline | change}])
    # With -S, an installed pan_detector cannot stand in for a file that was not copied.
    command = [sys.executable, "-S", "opt/setup/fetch_models.py", "model", mounted]
    variables = os.environ | {"PYTHONPATH": sysconfig.get_path("purelib"), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert done.returncode == bool(error), done.stderr
    assert (error or "") in done.stderr


def test_fine_tuning_takes_no_kernels_from_the_hub(tmp_path):
    model = load("AutoModelForSequenceClassification", Checkpoint(name=tiny.encoder(tmp_path))).train()
    assert model.use_kernels is False
    assert type(model).from_pretrained(tmp_path).use_kernels  # transformers' default
