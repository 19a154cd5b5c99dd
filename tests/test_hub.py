"""Finding, checking and splitting by a model's files. The hub is a folder here."""

import hashlib
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
import tokenizers
import transformers

from pan_detector.errors import PanDetectorError
from pan_detector.networks import hub
from pan_detector.networks.spec import Checkpoint
from pan_detector.networks.tokenizer import Tokenizer
from pan_detector.training.preset import Preset

from . import tiny

REVISION = "a" * 40
NAMED = Checkpoint(name="someone/base", revision=REVISION)
NEEDED = "config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    return Path(tiny.causal_lm(tmp_path_factory.mktemp("published"), "llama"))


@pytest.fixture
def snapshot(published, tmp_path, monkeypatch):
    """The model in a Hugging Face cache, as `main` too, with no hub to ask."""
    repository = tmp_path / "models--someone--base"
    (repository / "refs").mkdir(parents=True)
    (repository / "refs" / "main").write_text(REVISION)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    return shutil.copytree(published, repository / "snapshots" / REVISION)


def change_a_byte(path, share):
    content = bytearray(path.read_bytes())
    content[int(share * (len(content) - 1))] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("missing", NEEDED)
def test_a_partial_cache_is_refused_offline_and_repaired_online(missing, snapshot, published, monkeypatch):
    def download(*_, dry_run=False, **__):
        if dry_run:
            return [SimpleNamespace(filename=path.name, file_size=1) for path in published.iterdir()]
        return shutil.copytree(published, snapshot, dirs_exist_ok=True)

    assert hub.fetch(NAMED) == snapshot
    (snapshot / missing).unlink()
    with pytest.raises(PanDetectorError, match="someone/base is not on this machine and cannot be fetched"):
        hub.fetch(NAMED)
    monkeypatch.setattr("huggingface_hub.list_repo_files", lambda *_, **__: NEEDED)
    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    assert (hub.fetch(NAMED) / missing).read_bytes() == (published / missing).read_bytes()


def test_a_file_that_the_model_is_known_to_lack_is_not_missed(snapshot):
    (note := snapshot.parents[1] / ".no_exist" / REVISION).mkdir(parents=True)
    (snapshot / "tokenizer_config.json").replace(note / "tokenizer_config.json")
    assert hub.fetch(NAMED) == snapshot


@pytest.mark.parametrize("share", [0, 0.13, 0.5, 0.77, 1])
def test_one_changed_byte_anywhere_in_the_weights_is_found(share, snapshot):
    pinned = hub.pin(NAMED)
    assert hub.fetch(pinned) == snapshot
    change_a_byte(snapshot / "model.safetensors", share)
    with pytest.raises(PanDetectorError, match="damaged"):
        hub.fetch(pinned)


def test_weights_without_a_pin_must_have_the_hubs_checksum(snapshot):
    weights = snapshot / "model.safetensors"
    weights.symlink_to(weights.replace(snapshot.parents[1] / hashlib.sha256(weights.read_bytes()).hexdigest()))
    assert hub.fetch(NAMED) == snapshot
    change_a_byte(weights, 0.5)
    with pytest.raises(PanDetectorError, match="damaged"):
        hub.fetch(NAMED)


def test_a_mounted_main_will_do_if_its_weights_match(snapshot):
    pinned = hub.pin(NAMED).model_copy(update={"revision": "b" * 40})
    assert hub.fetch(pinned) == snapshot
    assert hub.cached(pinned.model_copy(update={"sha256": ["0" * 64]})) is None


def test_text_is_split_as_tokenizer_json_says_and_for_stored_models_as_transformers_does():
    lm, text = Preset.named("default").lms[0], "In  1987 it cost £12,500,   or 3½ times   4 more."
    published = tokenizers.Tokenizer.from_file(str(hub.fetch(lm) / "tokenizer.json")).encode(text)
    auto = transformers.AutoTokenizer.from_pretrained(hub.fetch(lm))
    own, stored = Tokenizer(lm), Tokenizer(lm.model_copy(update={"auto_tokenizer": True}))
    assert (own(text).ids, own(text).offsets) == (published.ids, published.offsets)
    assert stored(text).ids == auto(text)["input_ids"] != published.ids
    assert own.start == stored.start == auto.bos_token_id
