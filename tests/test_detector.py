"""The Python interface, and the loop over stages behind it."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pan_detector import Detector, PanDetectorError
from pan_detector.model.stage import Stage
from pan_detector.networks.trace import Depth
from pan_detector.pan.combine import logit
from pan_detector.text.windows import cut, spread

from .helpers import CASUAL, EXAMPLES, FORMAL, LONG

TEXTS = list(EXAMPLES.values())[:4]


@pytest.fixture(scope="module")
def small(tiny_model):
    return Detector.load(tiny_model, precision="fp32")


def p_of(detector, texts):
    return [score.p_machine for score in detector.score(texts)]


def test_threads_share_a_cold_detector(tiny_model, small):
    cold = Detector.load(tiny_model, precision="fp32")
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: cold.explain(text).p_machine, TEXTS))
    assert found == pytest.approx(p_of(small, TEXTS), abs=1e-3)
    assert p_of(cold, TEXTS) == p_of(small, TEXTS)


def test_it_pickles_after_use(small):
    before = small.explain(FORMAL)
    assert pickle.loads(pickle.dumps(small)).explain(FORMAL) == before


def test_what_score_takes(small):
    assert small.score(pandas.Series(TEXTS, index=list("dcba"))) == small.score(iter(TEXTS)) == small.score(TEXTS)
    for wrong in (FORMAL, {"text": FORMAL}, pandas.DataFrame({"text": TEXTS}), [FORMAL, None]):
        with pytest.raises(TypeError):
            small.score(wrong)


def test_a_misspelt_method_gets_the_models_own_list(tiny_model):
    with pytest.raises(PanDetectorError, match="'quick' is not a method of a model: use fused, fast"):
        Detector.load(tiny_model, method="quick")


def test_the_prior_moves_single_texts_and_neither_pairs_nor_verdicts(tiny_model, small):
    wary = Detector.load(tiny_model, precision="fp32", machine_prior=0.1)
    even, moved = small.explain(FORMAL, ranks=False), wary.explain(FORMAL, ranks=False)
    assert logit(moved.p_machine) == pytest.approx(logit(even.p_machine) + math.log(1 / 9))
    assert (moved.verdict, moved.p_machine > moved.threshold) == (even.verdict, even.p_machine > even.threshold)
    assert wary.compare(FORMAL, CASUAL) == small.compare(FORMAL, CASUAL)
    with pytest.raises(PanDetectorError, match="between 0 and 1"):
        Detector.load(tiny_model, machine_prior=10)


def test_the_contributions_add_up_to_the_score_from_nearly_one_baseline(small):
    found = [small.explain(text, ranks=False) for text in (FORMAL, CASUAL)]
    for own in found:
        assert own.baseline + sum(own.contributions.values()) == pytest.approx(logit(own.p_machine))
    assert abs(found[0].baseline - found[1].baseline) < 0.05 * abs(
        logit(found[0].p_machine) - logit(found[1].p_machine)
    )


@pytest.mark.parametrize(("level", "depths"), [(1e-9, [2, 1, 0, 0]), (1e9, [2, 2, 2, 2])])
def test_a_decided_text_is_read_no_further(small, level, depths):
    model = small._model
    stages = [Stage(windows=2, full_windows=1, exit_bounds=(-level, level)), Stage(windows=4, full_windows=4)]
    heads = {"fused": model.manifest.heads["fused"].model_copy(update={"stages": stages})}
    whole = model.excerpt(LONG * 3)
    replace(model, manifest=model.manifest.model_copy(update={"heads": heads})).judge([whole], "fused")
    found = [window.depth("base") for window in whole.in_reading_order]
    assert found == [*map(Depth, depths), *[Depth.WORDS] * (len(found) - 4)]


def test_thorough_reads_every_word(tiny_model, small):
    (plain,), (thorough,) = small.score([LONG * 3]), Detector.load(tiny_model, thorough=True).score([LONG * 3])
    assert plain.words_read < 320 < thorough.words_read == thorough.words


@given(
    st.lists(st.sampled_from(["word ", "End. ", "A ", "字", "。", "x" * 90, "\n"]), max_size=300), st.integers(20, 70)
)
def test_windows_hold_every_character_once(parts, words):
    text = "".join(parts).strip()
    windows = [text[start:end] for start, end in cut(text, words)]
    assert "".join("".join(windows).split()) == "".join(text.split())
    assert all(len(window.encode()) < 11 * words for window in windows)


@given(st.integers(8, 500))
def test_the_first_four_windows_lie_over_the_whole_text(count):
    order = spread(count)
    assert sorted(order) == list(range(count))
    assert min(order[:4]) < count / 4 < 0.6 * count < max(order[:4])
