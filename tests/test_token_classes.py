"""The classes of tokens, and the signals that go by them, on made-up traces."""

import numpy as np
import pytest

from pan_detector.signals.class_excess import ClassExcess
from pan_detector.signals.probe import Probe
from pan_detector.signals.token_classes import CLASSES, classes, is_grammar
from pan_detector.training.fitters.probe import ProbeFitter

from .helpers import excerpt, traced
from .test_fitting import plain_rows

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


def test_the_probe_takes_all_the_means_and_then_the_contrasts():
    window = traced(TOKENS, lms=("a", "b"))
    states = np.hstack([window.traces[lm].floats() for lm in "ab"])

    def expected(part):
        return [*states[part].mean(0), *np.where(GRAMMAR[:, None], states, -states)[part].mean(0)]

    assert Probe.vectors([excerpt(window.text, window)])[0] == pytest.approx(expected(np.s_[:]), abs=1e-6)
    starts, ends = np.array([0, window.text.index("The")]), np.array([window.text.index(".") + 1, len(window.text)])
    within = Probe.vectors_within(window, starts, ends)
    np.testing.assert_allclose(within, [expected(np.s_[:8]), expected(np.s_[8:])], atol=1e-6)


def test_a_probe_without_contrast_weights_scores_the_mean_states():
    window, weights = traced(TOKENS), np.arange(6.0)[:, None]
    found = Probe(["machine"], weights, np.ones(1)).of(excerpt(window.text, window))
    assert found == pytest.approx({"machine": window.traces["lm"].floats().mean(0) @ weights[:, 0] + 1}, abs=1e-5)


@pytest.mark.parametrize("inputs", [6, 12])
def test_adapting_moves_the_weights_of_the_means_alone(inputs):
    excerpts = [excerpt(w.text, w) for w in (traced(TOKENS, seed=seed) for seed in range(200))]
    means, probe = Probe.vectors(excerpts)[:, :6], Probe(["machine"], np.zeros((inputs, 1), np.float32), np.zeros(1))
    rows = plain_rows(1 * (means[:, 2] > 0)).with_excerpts(excerpts)
    weights = ProbeFitter.adapt(probe, means, rows)(np.arange(5)).weights[:, 0]
    assert len(weights) == inputs and weights.argmax() == 2 and not weights[6:].any()
