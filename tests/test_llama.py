"""Which models our own Llama runs, and which it leaves to transformers."""

import json

import pytest
import torch
from safetensors.torch import load_file, save_file

from pan_detector.networks.llama import is_plain_llama
from pan_detector.networks.spec import LanguageModel

from . import tiny
from .helpers import CASUAL
from .oracle import assert_close, plain_traces
from .test_traces import read


def assert_read_rightly(folder, is_plain):
    lm = LanguageModel(name=str(folder), layers=(1,))
    (found,) = read([lm], [CASUAL[:80]])
    assert_close(found.traces[lm.label], plain_traces([lm], found.text)[0])
    assert is_plain_llama(folder, json.loads((folder / "config.json").read_text())) == is_plain


@pytest.mark.parametrize(
    ("is_tied", "stored", "is_plain"),
    [
        (True, ["model.embed_tokens"], True),
        (False, ["model.embed_tokens", "lm_head"], True),
        (True, ["model.embed_tokens", "lm_head"], False),
        (True, ["lm_head"], False),
    ],
)
def test_the_output_layer_is_the_one_that_transformers_takes(is_tied, stored, is_plain, tmp_path):
    tiny.causal_lm(tmp_path, "llama", tie_word_embeddings=is_tied)
    weights = load_file(tmp_path / "model.safetensors")
    embedding = weights.pop("model.embed_tokens.weight")
    weights |= {f"{name}.weight": torch.randn_like(embedding) / 5 for name in stored}
    save_file(weights, tmp_path / "changed", {"format": "pt"})
    (tmp_path / "changed").replace(tmp_path / "model.safetensors")
    assert_read_rightly(tmp_path, is_plain)


@pytest.mark.parametrize("key", ["rms_norm_eps", "max_position_embeddings", "rope_theta"])
def test_a_config_may_leave_a_key_to_its_default(key, tmp_path):
    tiny.causal_lm(tmp_path, "llama")
    config = json.loads((tmp_path / "config.json").read_text())
    del (config if key in config else config["rope_parameters"])[key]
    (tmp_path / "config.json").write_text(json.dumps(config))
    assert_read_rightly(tmp_path, False)
