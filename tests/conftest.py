import os
import shutil
import tarfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
import yaml
from filelock import FileLock
from hypothesis import settings
from playwright.sync_api import sync_playwright

from pan_detector import Detector, documents
from pan_detector.cli import main
from pan_detector.system import runtime

from . import tiny
from .helpers import ROOT, synthetic_corpus, unavailable, write_lines

runtime.prepare()
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")
# While one process trains the tiny model for the first of these, the other has no need of it.
SLOWEST = [f"test_{name}.py" for name in ("ray", "shipped_model", "upgrade", "training", "baselines", "corpus")]


def pytest_collection_modifyitems(items):
    """Slow files start first, so that both processes end together."""
    items.sort(key=lambda item: SLOWEST.index(item.path.name) if item.path.name in SLOWEST else len(SLOWEST))


@pytest.fixture(scope="session", autouse=True)
def two_workers():
    """Batches run side by side even with OMP_NUM_THREADS=1, so that a race would show."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pan_detector.system.threads._pool", cache(lambda _: ThreadPoolExecutor(2)))
        yield


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """Makes a folder for all the processes of a run. The first that asks for it fills it."""
    own = tmp_path_factory.getbasetemp()
    common = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own

    def filled(name, fill):
        with FileLock(common / f"{name}.lock"):
            if not (done := common / f"{name}.done").exists():
                (common / name).mkdir(exist_ok=True)
                fill(common / name)
                done.touch()
        return common / name

    return filled


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """With a mirror that is absent, no test reaches the publishers, and only the written texts are prepared."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAN_DETECTOR_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
        patch.setenv("PAN_DETECTOR_MIRROR", str(tmp_path_factory.getbasetemp() / "absent-mirror"))
        patch.delenv("PAN_DETECTOR_MODEL", raising=False)
        yield folder


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("PAN_DETECTOR_SHARED", ROOT.parent / "shared"))
    if not (folder / "eval").is_dir():
        unavailable("the shared test sets are absent; set PAN_DETECTOR_SHARED")
    return folder


@pytest.fixture(scope="session")
def mirror(shared, once):
    """The publishers' files."""

    def unpack(folder):
        for name in ("mirror", "wider", "everyday", "languages"):
            with tarfile.open(shared / "corpora" / f"{name}.tar.xz") as archive:
                archive.extractall(folder, filter="data")

    return once("mirror", unpack)


@dataclass
class Result:
    status: int
    out: str
    err: str


def status_of(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main([str(argument) for argument in arguments])
    return stopped.value.code


@pytest.fixture
def cli(capsys):
    """Runs the command in this process, and checks its exit status."""

    def run(*arguments, status=0):
        capsys.readouterr()
        result = Result(status_of(*arguments), *capsys.readouterr())
        assert result.status == status, result.err
        return result

    return run


@pytest.fixture
def read(tmp_path):
    """The text of a document with this name and content."""

    def write_and_read(name, data):
        (tmp_path / name).write_bytes(data)
        return documents.read(tmp_path / name)

    return write_and_read


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        unavailable("no Chromium is on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def detector():
    return Detector.load()


def write_tiny_preset(folder):
    base = tiny.causal_lm(folder / "base", "llama", initializer_range=0.02)  # so that a token's states show the token
    instruct = tiny.causal_lm(folder / "instruct", "llama", seed=1)
    preset = {
        "lms": [{"name": base, "layers": [1, 2]}, {"name": instruct, "base": base}],
        # Few enough spans for a flat index. Quantised to 4 bytes, their order would turn on the CPU's rounding.
        "spans": {"dimensions": 16, "max_length": 3, "probe_share": 0.5},
        "signals": ["gap", "style", "binoculars", "instruct-gain", "rank", "surprisal", "exagpt", "probe", "ngrams"],
        "max_words": 256,
    }
    (folder / "preset.yml").write_text(yaml.safe_dump(preset))


@pytest.fixture(scope="session")
def tiny_preset(once):
    """Randomly initialised networks, for tests of the machinery around them."""
    return once("tiny", write_tiny_preset) / "preset.yml"


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return tiny.encoder(tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="session")
def corpus_file(tmp_path_factory):
    return write_lines(tmp_path_factory.mktemp("data") / "labelled.jsonl", synthetic_corpus(40))


@pytest.fixture(scope="session")
def tiny_model(once, own_cache, tiny_preset, corpus_file):
    """Trained on 32 texts of each class, which is just enough for it to know English. Its traces are in the cache."""

    def train(folder):
        options = "--preset", tiny_preset, "--holdout", 0.2, "--cache", folder / "cache"
        assert status_of("train", corpus_file, "--out", folder / "model", *options) == 0

    folder = once("trained", train)
    shutil.copytree(folder / "cache", own_cache, dirs_exist_ok=True)
    return folder / "model"
