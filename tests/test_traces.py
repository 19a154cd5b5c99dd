import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from pan_detector.errors import PanDetectorError
from pan_detector.model.features import measure
from pan_detector.networks.causal import CausalLM
from pan_detector.networks.devices import has_onednn
from pan_detector.networks.hardware import Hardware
from pan_detector.networks.llama import Llama
from pan_detector.networks.quantised import QuantisedLinear
from pan_detector.networks.reader import Reader
from pan_detector.networks.spec import LanguageModel
from pan_detector.networks.statistics import reduce_fused, reduce_on_device
from pan_detector.networks.trace import Depth, Statistics, Window
from pan_detector.networks.tracer import Tracer
from pan_detector.signals import SIGNALS
from pan_detector.signals.language import Language
from pan_detector.signals.punctuation import Punctuation
from pan_detector.signals.repetition import Repetition
from pan_detector.signals.signal import Context
from pan_detector.signals.style import Style
from pan_detector.signals.top_k import TopK
from pan_detector.training.preset import Preset

from . import tiny
from .helpers import CASUAL, ESSAY, FORMAL, LONG, excerpt, traced
from .oracle import assert_close, plain_traces

FP32 = Hardware.choose("cpu", "fp32")
PAIR = Preset.named("default").lms
TEXT = f"{ESSAY} {FORMAL}"
_MAMBA = {"mamba_d_ssm": 64, "mamba_n_heads": 8, "mamba_d_head": 8, "mamba_d_state": 8, "mamba_chunk_size": 16}
_LINEAR = {"linear_key_head_dim": 8, "linear_value_head_dim": 8, "linear_num_key_heads": 2, "linear_num_value_heads": 2}
ARCHITECTURES = {
    **{kind: {} for kind in ("gemma", "gpt_neox", "stablelm", "phi", "mamba")},
    "llama": {"num_key_value_heads": 2},
    "mistral": {"sliding_window": 50},
    "gemma2": {"sliding_window": 50},
    "opt": {"ffn_dim": 64, "word_embed_proj_dim": 16},
    "falcon_h1": {"lm_head_multiplier": 0.25, **_MAMBA},
    "hyperclovax": {"logits_scaling": 0.25},
    "recurrent_gemma": {"logits_soft_cap": 2.0, "block_types": ["recurrent", "attention"], "lru_width": 32},
    "qwen3_5_text": {"layer_types": ["linear_attention", "full_attention"], **_LINEAR},
    "lfm2": {"layer_types": ["conv", "full_attention"]},
}
needs_int8 = pytest.mark.skipif(not has_onednn(FP32.device), reason="int8 needs an x86 CPU with AVX2")
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]


def read(lms, texts, hardware=FP32, depths=(Depth.STATES, Depth.STATISTICS), cache=None):
    reader, windows = Reader(lms, hardware, cache), list(map(Window, texts))
    for depth in depths:
        reader.read(windows, depth)
    return windows


@pytest.fixture(scope="module")
def expected():
    return plain_traces(PAIR, TEXT)


@pytest.fixture(scope="module")
def window():
    return read(PAIR, [TEXT, CASUAL[:50]])[0]


@pytest.fixture(scope="module")
def small(tiny_preset):
    return Preset.named(str(tiny_preset)).pinned([]).lms


def test_the_real_pair_matches_the_oracle(window, expected):
    for lm, plain in zip(PAIR, expected, strict=True):
        assert len(window.traces[lm.label]) > 160
        assert_close(window.traces[lm.label], plain)


@pytest.mark.parametrize(
    ("precision", "bias", "noise"), [("bf16", 0.02, 0.06), pytest.param("int8", 0.08, 0.2, marks=needs_int8)]
)
def test_a_lower_precision_holds_against_the_oracle(precision, bias, noise, expected):
    (found,) = read(PAIR, [TEXT[: TEXT.index("\n")]], Hardware.choose("cpu", precision))
    for lm, (columns, _) in zip(PAIR, expected, strict=True):
        tokens = Statistics(found.traces[lm.label].statistics)
        for name in ("gap", "log_prob", "entropy"):
            error = (tokens[name] - columns[name][: len(tokens)])[1:]
            assert abs(error.mean()) < bias
            assert 1e-3 < np.abs(error).mean() < noise


@needs_int8
@pytest.mark.parametrize("width", [7, 40, 576])
def test_an_int8_layer_keeps_each_token_apart(width):
    rng = torch.Generator().manual_seed(width)
    weight, x = torch.randn(50, width, generator=rng), torch.randn(9, width, generator=rng)
    x[0], x[1], x[2] = x[0] * 30_000, 0, weight[0]  # huge, empty, and with the largest products
    layer, exact = QuantisedLinear(weight), x @ weight.T
    assert ((layer(x) - exact).norm(dim=1) <= 0.03 * exact.norm(dim=1)).all()
    assert torch.allclose(layer(x)[3:], layer(x[3:]), atol=1e-4)


@needs_int8
def test_an_lm_without_int8_layers_runs_in_fp32(tmp_path):
    lm = LanguageModel(name=tiny.causal_lm(tmp_path, "phi"), layers=(1,))
    (found,) = read([lm], [CASUAL[:80]], Hardware.choose("cpu", "int8"))
    assert_close(found.traces[lm.label], plain_traces([lm], found.text)[0])


def test_int8_is_refused_where_it_cannot_run(monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "SVE256")
    with pytest.raises(PanDetectorError, match="int8 runs only with device cpu"):
        Hardware.choose("cpu", "int8")


def test_signals_follow_their_formulas(window, expected):
    reader, names = Reader(PAIR, FP32), ["gap", "binoculars", "fast-detectgpt", "rank", "instruct-gain", "tail"]
    signals = {name: SIGNALS[name].type.load(Context(None, reader, None, None)) for name in names}
    (found,) = measure([excerpt(TEXT, window)], signals, reader)
    p, q = ({name: column[1:] for name, column in columns.items()} for columns, _ in expected)
    by_hand = {
        "binoculars/q/ratio": np.mean(-q["log_prob"]) / np.mean(q["cross_entropy"]),
        "fast-detectgpt/q/curvature": np.sum(q["log_prob"] + q["cross_entropy"]) / np.sum(q["cross_variance"]) ** 0.5,
        "instruct-gain/q/mean": np.mean(q["log_prob"] - p["log_prob"]),
        "gap/q/mean": q["gap"].mean(),
        "gap/q/median": np.median(q["gap"]),
        "rank/q/top_10": np.mean(q["rank"] <= 10),
        "rank/q/log_rank": np.log(q["rank"]).mean(),
    }
    assert {n: found[n.replace("/q/", f"/{PAIR[1].label}/")] for n in by_hand} == pytest.approx(by_hand, abs=2e-3)
    doubt = p["entropy"] ** 2
    tail = {name.rpartition("/")[2]: x for name, x in found.items() if name.startswith("tail/")}
    assert tail["open_excess"] == pytest.approx(doubt @ (-p["log_prob"] - p["entropy"]) / doubt.sum(), abs=2e-3)
    assert -p["log_prob"].mean() < tail["peak_surprisal"] < -p["log_prob"].min()


def test_top_k_weighs_a_rare_token_by_its_context_and_the_lms_doubt():
    def evidence(rare=None, entropy=3, tokens=40):
        ranks = np.where(np.arange(tokens) == rare, 5000, 3)
        window = traced(["x"] * tokens, rank=ranks, entropy=entropy)
        return TopK().of(excerpt(window.text, window))["lm/evidence"]

    assert evidence(rare=30) < evidence(rare=2) < evidence(rare=0) == evidence()
    assert 0 < evidence() < evidence(entropy=7) < evidence(entropy=7, tokens=160)
    assert evidence(tokens=1) == 0


def test_punctuation_counts_the_marks_alone():
    pieces = ["(", "Да", ",", " ça", " —", " ", "7", "."]
    window = traced(pieces, log_prob=-np.arange(8), entropy=1)
    assert Punctuation().of(excerpt(window.text, window)) == pytest.approx({"lm/excess": (1 + 3 + 6) / (3 + 3)})
    assert Punctuation().of(excerpt("word", traced(["word"], log_prob=-9))) == {"lm/excess": 0}


def test_repetition_and_language_features():
    found = Repetition().of(excerpt("The cat saw the cat saw it"))
    assert found == pytest.approx({"1-grams": 3 / 7, "2-grams": 2 / 6, "3-grams": 1 / 5})
    assert Repetition().of(excerpt("今天天气很好")) == {"1-grams": 0, "2-grams": 0, "3-grams": 0}
    german = "Am Wochenende sind wir mit den Kindern an den See gefahren, obwohl es schon kalt geworden war."
    assert [Language().of(excerpt(text))["foreign"] for text in (CASUAL, german)] == [0, 1]


def test_style_features():
    found = Style().of(excerpt("The old dog runs quickly. She has two cats."))
    shares = {name: found[name] * 11 for name in ("nouns", "verbs", "adverbs", "numbers", "pronouns")}
    assert shares == pytest.approx({"nouns": 2, "verbs": 2, "adverbs": 1, "numbers": 1, "pronouns": 1})
    assert (found["words"], found["sentence_length"]) == (9, 4.5)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_architectures_match_the_oracle(kind, device, tmp_path):
    lm = LanguageModel(name=tiny.causal_lm(tmp_path, kind, **ARCHITECTURES[kind]), layers=(1,), max_tokens=80)
    for found in read([lm], [LONG, LONG[5:], CASUAL[:80]] * 6, Hardware.choose(device, "fp32"))[:3]:
        assert_close(found.traces[lm.label], plain_traces([lm], found.text)[0])


def test_threads_do_not_share_what_a_model_keeps_between_its_steps(tmp_path):
    folder = tiny.causal_lm(tmp_path, "recurrent_gemma", **ARCHITECTURES["recurrent_gemma"])
    lm, batches = CausalLM(LanguageModel(name=folder), FP32), [torch.arange(n * 9).view(n, 9) for n in (2, 6)]
    run, together = torch.inference_mode()(lambda ids: lm.forward(ids, True).final), threading.Barrier(2, timeout=60)
    alone = list(map(run, batches))

    def meet(*_):
        together.wait()

    lm.model.base_model.layers[0].temporal_block.rg_lru.register_forward_pre_hook(meet)
    with ThreadPoolExecutor(2) as pool:
        torch.testing.assert_close(list(pool.map(run, batches)), alone)


@pytest.mark.parametrize(("kind", "is_split"), [("gemma2", True), ("falcon_h1", False)])
def test_the_plain_path_is_taken_only_where_the_logits_differ(kind, is_split, tmp_path):
    assert (
        CausalLM(LanguageModel(name=tiny.causal_lm(tmp_path, kind, **ARCHITECTURES[kind])), FP32).is_split == is_split
    )


def test_the_first_stage_loads_only_what_it_runs_and_the_second_goes_on_from_there(monkeypatch):
    reader, windows, passes, through = Reader(PAIR, FP32), [Window(CASUAL[:60])], [], Llama._through
    monkeypatch.setattr(Llama, "_through", lambda *arguments: passes.append(1) or through(*arguments))
    reader.read(windows, Depth.STATES)
    (base,) = reader.tracer(0).networks.values()
    assert (len(base.blocks), base.head) == (max(PAIR[0].layers), None)
    reader.read(windows, Depth.STATISTICS)
    reader.read(windows, Depth.STATISTICS)
    assert len(passes) == 2 * 30


def test_lms_with_different_tokenizers_take_turns(monkeypatch):
    models = [PAIR[0].model_copy(update={"layers": ()}), LanguageModel(name="distilbert/distilgpt2")]
    reader, found = Reader(models, FP32), Window(CASUAL[-200:])
    monkeypatch.setattr("pan_detector.networks.devices.free_memory", lambda _: 0)
    reader.read([found], Depth.STATISTICS)
    assert list(reader.tracers) == [1]
    assert len({tuple(trace.ends) for trace in found.traces.values()}) == 2
    for model in models:
        assert_close(found.traces[model.label], plain_traces([model], found.text)[0])


def test_a_pair_needs_the_same_tokens_and_not_only_as_many(small, tmp_path):
    pieces = json.loads((shutil.copytree(small[1].name, tmp_path / "other") / "tokenizer.json").read_bytes())
    words = pieces["model"]["vocab"]
    words["a"], words["b"] = words["b"], words["a"]
    (tmp_path / "other" / "tokenizer.json").write_text(json.dumps(pieces))
    with pytest.raises(PanDetectorError, match="different vocabularies"):
        read([small[0], small[1].model_copy(update={"name": str(tmp_path / "other")})], [FORMAL])


def test_both_reductions_agree():
    generator = torch.Generator().manual_seed(0)
    logits, targets = [8 * torch.randn(9, 1003, generator=generator) for _ in range(3)], torch.arange(9)
    np.testing.assert_allclose(reduce_fused(logits, targets), reduce_on_device(logits, targets), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("tokens", [1, 62, 63, 64, 500])
def test_texts_around_the_context(tokens, tmp_path):
    model = LanguageModel(name=tiny.causal_lm(tmp_path, "gpt2", max_position_embeddings=64))
    assert len(read([model], ["\x01" * tokens])[0].traces[model.label]) == min(tokens, 63)


def test_a_gpus_batch_halves_when_memory_runs_out(small, monkeypatch):
    texts = [f"{CASUAL[:40]}\x01{chr(i + 1)}" for i in range(8)]
    tracer, windows, sizes = Reader(small, FP32).tracer(0), list(map(Window, texts)), []
    tracer.trace([Window("warm")], Depth.STATISTICS)

    def tight(specs, depth, batch):
        sizes.append(len(batch))
        if len(batch) > 2:
            raise torch.OutOfMemoryError
        Tracer._batch(tracer, specs, depth, batch)

    monkeypatch.setattr(tracer, "_batch", tight)
    tracer._on_device(small, Depth.STATISTICS, {window: len(tracer.tokens(window).ids) for window in windows})
    for one, other in zip(windows, read(small, texts), strict=True):
        np.testing.assert_allclose(one.traces["base"].statistics, other.traces["base"].statistics, atol=1e-4)
    assert sizes == [8, 4, 2, 2, 2, 2]


def test_a_damaged_cache_entry_is_computed_again(small, tmp_path, monkeypatch):
    asked, trace = [], Tracer.trace
    monkeypatch.setattr(Tracer, "trace", lambda self, own, depth: asked.extend(own) or trace(self, own, depth))
    first, _ = (read(small, [FORMAL], depths=[Depth.STATISTICS], cache=tmp_path)[0] for _ in range(2))
    assert len(asked) == 1
    (entry,) = (path for path in tmp_path.rglob("*") if path.is_file())
    entry.write_bytes(entry.read_bytes()[:-1] + b"?")
    (again,) = read(small, [FORMAL], depths=[Depth.STATISTICS], cache=tmp_path)
    np.testing.assert_array_equal(again.traces["base"].states, first.traces["base"].states)
    assert len(asked) == 2


@pytest.mark.parametrize(
    ("capability", "llama", "gemma"), [(6, "fp32", "fp32"), (7, "fp16", "fp32"), (8, "bf16", "bf16")]
)
def test_the_precision_suits_the_card_and_the_model(capability, llama, gemma, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: (capability, 0))
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["compute_60"])
    assert [Hardware.choose("cuda").for_model(kind).precision for kind in ("llama", "gemma")] == [llama, gemma]


@pytest.mark.parametrize(
    ("built", "device"), [(["sm_75", "compute_90"], "cpu"), (["sm_60", "sm_75"], "cuda"), (["compute_50"], "cuda")]
)
def test_auto_takes_a_gtx_1080_only_if_torch_has_code_for_it(built, device, monkeypatch):
    answers = {"is_available": True, "device_count": 1, "get_device_capability": (6, 1), "get_arch_list": built}
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda *_, answer=answer: answer)
    assert Hardware.choose().device.type == device


def test_a_card_that_was_asked_for_is_refused_if_torch_has_no_code_for_it(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_80"])
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda gpu: (6, 1) if gpu == 1 else (8, 6))
    assert Hardware.choose("cuda", "fp32").gpu == 0
    with pytest.raises(PanDetectorError, match=r"cuda:1 was asked for, but .* no code for this GPU \(sm_61\)"):
        Hardware.choose("cuda:1")


def test_a_missing_gpu_is_an_error():
    with pytest.raises(PanDetectorError, match="cuda:7 was asked for"):
        Hardware.choose("cuda:7")
