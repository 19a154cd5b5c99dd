"""The verdict, the probability and the marks tell one story, on seeded made-up documents."""

from collections import Counter
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import expit

from pan_detector.model.calibration import Threshold
from pan_detector.model.finding import Finding
from pan_detector.model.passages import PassageSettings


def finding(words, p, level=0.9, is_known=True):
    whole = SimpleNamespace(words=words, prose=SimpleNamespace(unjudged_share=0))
    threshold = Threshold(fpr=0.01, thorough=True, from_words=0, p_machine=level, humans=100, fpr_reached=0.01)
    return Finding(whole, threshold, is_known, p, words)


def document(rng):
    """Its finding before and after the search. The probability has nothing to do with the sentences."""
    count = rng.choice([1, 2, 5, 12, 40])
    words, level = rng.integers(3, 45, count), rng.choice([0.5, 0.505, 0.7, 0.95, 0.9999])
    first, last = np.sort(rng.integers(-3, count + 4, 2))
    scores = rng.normal(np.where((first <= np.arange(count)) & (np.arange(count) < last), 5, -4), 3)
    options = {"offset": rng.choice([0.5, 2]), "switch": rng.choice([0, 3, 8]), "intercept": rng.choice([0, -3])}
    settings = PassageSettings(signals=[], own_level=0.5, limit=6, slope=0.5, **options)
    before = finding(int(words.sum()), float(expit(rng.normal(1, 4))), level, rng.random() < 0.95)
    return before, before.with_passages(np.column_stack([words, words, words, scores]), settings, True, 256)


@cache
def documents():
    rng = np.random.default_rng(0)
    return [document(rng) for _ in range(3000)]


def test_the_documents_are_of_every_sort():
    sorts = Counter(
        (own.verdict, int(np.digitize(own.machine_share, [1e-9, 0.25, 0.5, 0.8]))) for _, own in documents()
    )
    assert set(sorts) == {("human", 0), *(("unsure", band) for band in range(4)), ("machine", 3), ("machine", 4)}
    assert min(sorts.values()) >= 20


@pytest.mark.parametrize(
    ("premise", "conclusion"),
    [
        pytest.param(lambda f: f.verdict == "machine", lambda f: f.machine_share >= 0.5, id="machine is half marked"),
        pytest.param(lambda f: f.machine_share >= 0.8, lambda f: f.verdict == "machine", id="four fifths is machine"),
        pytest.param(lambda f: f.machine_share >= 0.25, lambda f: f.p_machine > 0.5, id="a quarter is above 0.5"),
        pytest.param(lambda f: f.machine_share > 0, lambda f: f.verdict != "human", id="a mark clears nobody"),
        pytest.param(
            lambda f: f.may_accuse and f.p_machine > f.threshold.p_machine,
            lambda f: f.verdict == "machine" and f.p_machine < 1,
            id="the threshold decides",
        ),
        pytest.param(
            lambda f: f.whole.words < 25 or not f.is_known_language,
            lambda f: f.verdict != "machine" and not f.machine_share,
            id="a short sentence or an unknown language is not accused",
        ),
    ],
)
def test_one_story(premise, conclusion):
    found = [own for _, own in documents() if premise(own)]
    assert len(found) > 100 and all(map(conclusion, found))


def test_no_short_sentence_is_marked_by_itself():
    marked = [run.words for _, own in documents() for run in own.passages if run.verdict == "machine"]
    assert min(marked) == 25


def test_passages_accuse_no_text_that_the_threshold_does_not():
    assert all(before.verdict == "machine" for before, after in documents() if after.verdict == "machine")


def test_a_text_that_keeps_its_verdict_machine_or_has_neither_that_nor_a_mark_keeps_its_probability():
    kept = [(old, new) for old, new in documents() if new.verdict == "machine" or not new.machine_share]
    kept = [(old, new) for old, new in kept if (old.verdict == "machine") == (new.verdict == "machine")]
    assert all((old.p_machine, old.threshold) == (new.p_machine, new.threshold) for old, new in kept)


@pytest.mark.parametrize(("sentences", "verdict"), [(5, "machine"), (25, "unsure")])
def test_a_sample_of_its_windows_accuses_no_long_text_whose_sentences_read_as_human(sentences, verdict):
    settings = PassageSettings(signals=[], offset=2, own_level=0.5, limit=6, switch=5)
    found = finding(20 * sentences, 0.99).with_passages(np.tile([0, 0, 20, -3.0], (sentences, 1)), settings, True, 256)
    assert (found.verdict, found.machine_share) == (verdict, verdict == "machine")
