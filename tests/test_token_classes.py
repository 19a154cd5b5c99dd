"""The classes of tokens, and the signals that go by them, on made-up traces."""

import numpy as np
import pytest

from pan_detector.signals.class_excess import ClassExcess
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
