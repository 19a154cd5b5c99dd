"""The classes of tokens, and the signals that go by them, on made-up traces."""

import numpy as np
import pytest

from pan_detector.files.folder import Folder
from pan_detector.networks.reader import Reader
from pan_detector.networks.spec import LanguageModel
from pan_detector.signals.class_excess import ClassExcess
from pan_detector.signals.probe import Mlp, Probe
from pan_detector.signals.signal import Context
from pan_detector.signals.token_classes import CLASSES, classes, is_grammar

from .helpers import excerpt, traced

TOKENS = ["So", " Ann", "ika", " saw", " the", " ", "7", ".", " The", " end"]
GRAMMAR = np.array([1, 0, 0, 0, 1, 1, 0, 1, 1, 0], bool)


def test_each_token_gets_its_class():
    window = traced(TOKENS)
    expected = "name word_piece content_word function_word mark number mark opening content_word"
    assert classes(window, "lm").tolist() == expected.split()
    assert (is_grammar(window, "lm") == GRAMMAR).all()


def test_class_excess_is_bounded_and_shrunk_towards_zero():
    window = traced(TOKENS, log_prob=[-50, -1000, -2, -4, -2, -2, -2, -2, -2, -6], entropy=2, variance=3)
    expected = dict.fromkeys(CLASSES, 0) | {"name": 1 / 4, "content_word": (np.tanh(1) + np.tanh(2)) / 5}
    assert ClassExcess().of(excerpt(window.text, window)) == pytest.approx({f"lm/{k}": x for k, x in expected.items()})
    assert set(ClassExcess().of(excerpt("So", traced(["So"], log_prob=-9))).values()) == {0}


def random_mlp(seed):
    rng = np.random.default_rng(seed)
    return Mlp(*(rng.normal(size=shape).astype(np.float32) for shape in ((6, 5), 5, 5, (5, 2))))


PROBE = Probe(["one", "other"], {"a": random_mlp(0), "b": random_mlp(1)}, np.array([0.5, -1], np.float32))


def test_a_texts_and_a_sentences_logits_are_means_of_the_tokens():
    window = traced(TOKENS, lms=("a", "b"))
    by_token = PROBE.bias + sum(
        np.maximum(window.traces[lm].floats() @ own.weights + np.outer(GRAMMAR, own.grammar) + own.bias, 0) @ own.output
        for lm, own in PROBE.networks.items()
    )
    whole = dict(zip(PROBE.kinds, by_token.mean(0), strict=True), log_odds=np.log(np.exp(by_token.mean(0)).sum()))
    assert PROBE.of(excerpt(window.text, window)) == pytest.approx(whole, abs=1e-5)
    starts, ends = np.array([0, window.text.index("The")]), np.array([window.text.index(".") + 1, len(window.text)])
    expected = np.log(np.exp([by_token[:8].mean(0), by_token[8:].mean(0)]).sum(1))
    np.testing.assert_allclose(PROBE.log_odds(window, starts, ends), expected, atol=1e-5)


def test_a_linear_term_is_added_to_a_network_exactly():
    mlp, states, weights = random_mlp(0), traced(TOKENS).traces["lm"].floats(), np.arange(6.0)[:, None] - 2
    added = mlp.plus_linear(weights, np.ones((1, 2)))(states, GRAMMAR) - mlp(states, GRAMMAR)
    np.testing.assert_allclose(added, (states @ weights).repeat(2, 1), atol=1e-4)


def test_a_probe_is_stored_without_loss():
    reader = Reader([LanguageModel(name=name, layers=(1, 2)) for name in "ba"], None)
    loaded = Probe.load(Context(Folder(None, {}, {"probe.safetensors": PROBE.to_bytes()}), reader, None, None))
    window = traced(TOKENS, lms=("a", "b"))
    assert loaded.of(excerpt(window.text, window)) == PROBE.of(excerpt(window.text, window))
