from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pan_detector.model.passages import PassageSettings, best_path, stretches

SETTINGS = PassageSettings(signals=[], offset=0, own_level=0.5, limit=4, switch=3)


def raised(scores):
    found = stretches(np.full(len(scores), 20), np.array(scores, float), SETTINGS)
    return [(part.start, part.stop) for part, is_taken, _ in found if is_taken]


@given(st.lists(st.floats(-5, 5), min_size=1, max_size=8), st.floats(0, 6))
def test_the_path_is_the_best_of_all(gains, switch):
    def worth(taken):
        return np.dot(taken, gains) - switch * np.abs(np.diff(np.array(taken, int))).sum()

    assert worth(best_path(gains, switch)) == pytest.approx(max(map(worth, product((0, 1), repeat=len(gains)))))


def test_one_odd_sentence_neither_makes_nor_breaks_a_passage():
    assert raised([-2] * 9 + [50] + [-2] * 9) == []
    assert raised([-2] * 9 + [3, 3, 3, -50, 3, 3, 3] + [-2] * 9) == [(9, 16)]


def test_a_text_that_is_machine_written_throughout_is_one_passage():
    assert raised([1, 2, 1, 6, 7, 8, 1, 1]) == [(0, 8)]


def test_a_long_document_needs_more_evidence():
    def log_odds(sentences):
        found = stretches(np.full(sentences, 20), np.where(np.arange(sentences) < 4, 2.0, -2), SETTINGS)
        return next(found)[2]

    assert log_odds(250) == pytest.approx(log_odds(25) - np.log(10))
