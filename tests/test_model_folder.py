import json
import shutil

import pytest

from pan_detector import Detector

from .helpers import answers


def test_a_folder_that_is_no_model_is_not_replaced(corpus_file, cli, tmp_path):
    (tmp_path / "thesis.tex").touch()
    assert "not a model folder" in cli("train", corpus_file, "--out", tmp_path, status=2).err
    assert (tmp_path / "thesis.tex").exists()


def test_training_over_a_model_keeps_the_users_files(tiny_model, tiny_preset, corpus_file, cli, tmp_path):
    model = shutil.copytree(tiny_model, tmp_path / "model")
    (model / "notes.txt").write_text("mine")
    signals = (word for name in ("exagpt", "aida", "probe") for word in ("--without", name))
    cli("train", corpus_file, "--out", model, "--preset", tiny_preset, *signals)
    assert (model / "notes.txt").read_text() == "mine"
    assert not (model / "spans.faiss").exists()
    assert "notes.txt" not in (model / "manifest.json").read_text()


def edit_manifest(change):
    def edit(folder):
        manifest = json.loads((folder / "manifest.json").read_text())
        change(manifest)
        (folder / "manifest.json").write_text(json.dumps(manifest))

    return edit


DAMAGE = {
    "aida.ubj: damaged": lambda folder: (folder / "aida.ubj").write_bytes(b"{}"),
    "spans.faiss: missing": lambda folder: (folder / "spans.faiss").unlink(),
    "Git LFS pointer": lambda folder: (folder / "probe.safetensors").write_text("version https://git-lfs.github.com"),
    "manifest.json: the file is damaged": lambda folder: (folder / "manifest.json").write_text("{"),
    "format 99 needs a later": edit_manifest(lambda m: m.update(format=99)),
    "differ from those that the model was": edit_manifest(lambda m: m["pipeline"]["lms"][0].update(sha256=["0"])),
    "nobody/nothing is not on this machine": edit_manifest(
        lambda m: m["pipeline"]["lms"][1].update(name="nobody/nothing")
    ),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_model_is_refused_by_name(cause, tiny_model, corpus_file, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    DAMAGE[cause](shutil.copytree(tiny_model, tmp_path / "model"))
    (line,) = cli("predict", corpus_file, tmp_path / "out", "--model", tmp_path / "model", status=2).err.splitlines()
    assert cause in line


def test_loading_a_model_unpickles_nothing(tiny_model, corpus_file, cli, tmp_path, monkeypatch):
    assert {path.suffix for path in tiny_model.glob("[!.]*.*")} <= {
        ".json",
        ".jsonl",
        ".safetensors",
        ".ubj",
        ".faiss",
        ".png",
    }
    with monkeypatch.context() as patch:
        for name in ("load", "loads", "Unpickler"):
            patch.setattr(f"pickle.{name}", None)
        assert Detector.load(tiny_model).score([""])[0].p_machine == 0.5
    cli("predict", corpus_file, tmp_path, "--model", tiny_model, "--sample", 2)
    assert len(answers(tmp_path)) == 2
