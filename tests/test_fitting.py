"""The sample, the folds and the fusion, on made-up texts and numbers."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from pan_detector.model.calibration import probability
from pan_detector.model.head import Fusion, Head
from pan_detector.model.stage import Stage
from pan_detector.running.executor import Executor
from pan_detector.text.labelled import LabelledText
from pan_detector.text.windows import sentence_starts
from pan_detector.training.figures import by_language, known_languages
from pan_detector.training.fitters import Setup, fit_signal
from pan_detector.training.folds import assign
from pan_detector.training.fusion import Recipe, fit_fusion, left_out_log_odds
from pan_detector.training.heads import features
from pan_detector.training.noise import with_slips
from pan_detector.training.preset import Kind, Preset
from pan_detector.training.rows import Rows
from pan_detector.training.sample import crop, in_turns
from pan_detector.training.stopping import deciding_stages, with_exits
from pan_detector.training.thresholds import RATES, flagged, thresholds

from .helpers import CASUAL, LONG, excerpt, synthetic_corpus, synthetic_text

TEXTS = [LabelledText(**record) for record in synthetic_corpus(30)]
PRESET = Preset.named("default").model_copy(update={"lengths": [25, 64, 130], "noise": 0})
PROSE = " ".join(LONG.split())
SHORT = excerpt(CASUAL)
ONE_STAGE = [Stage(windows=1, full_windows=1)]


def plain_rows(y, words=50, **columns):
    n, y = np.arange(len(y)), np.array(y)
    defaults = {"texts": n, "excerpts": np.full(len(y), SHORT), "genre": np.full(len(y), ""), "fold": n // 2 % 5}
    defaults |= {"language": np.full(len(y), "en"), "source": np.full(len(y), "")}
    return Rows(y=y, words=0 * n + words, **(defaults | {"kind": np.where(y, "machine", "human")} | columns))


def fitted(columns, rows, **options):
    """The fusion, its calibration, and the left-out probabilities."""
    x, recipe = np.column_stack(list(columns.values())), Recipe(list(columns), **options)
    return *fit_fusion(x, rows, recipe), probability(left_out_log_odds(x, rows, recipe))


def couples(count):
    return [LabelledText(f"{i} {label}", PROSE, label, "s", str(i)) for i in range(count) for label in (0, 1)]


def test_a_sample_is_balanced_and_follows_the_seed():
    first, again, other = (in_turns(TEXTS, PRESET.kind_of, {}, seed)[:12] for seed in (0, 0, 1))
    assert first == again != other
    assert set(Counter((text.source, text.label) for text in first).values()) == {2}


def test_kinds_get_their_shares():
    kinds = {
        "base": Kind(patterns=["base"], share=0.1),
        "dipper": Kind(patterns=["*+dipper"], share=0.05),
        "foreign": Kind(patterns=["es", "ru"], share=0.15),
        "rewritten": Kind(patterns=["rewritten", "paraphrased"], share=0.4),
        "machine": Kind(share=0.3),
    }
    marks = [{"kind": "base"}, {"kind": "rewritten"}, {"kind": "generated"}, {"language": "ru"}]
    marks.append({"model": "chatgpt+dipper", "kind": "paraphrased"})
    texts = [replace(text, **marks[int(text.topic) % 5]) for text in couples(800)]
    kind_of, shares = PRESET.model_copy(update={"kinds": kinds}).kind_of, {n: kind.share for n, kind in kinds.items()}
    found = Counter(map(kind_of, in_turns(texts, kind_of, shares, 0)[:400]))
    assert found == pytest.approx({"human": 200} | {name: 200 * share for name, share in shares.items()}, abs=1)


@pytest.mark.parametrize("for_fusion", [True, False])
def test_crops_start_sentences_and_are_as_long_in_both_classes(for_fusion):
    crops = [crop(text, PROSE, for_fusion, PRESET, 0) for text in couples(100)]
    starts, lengths = set(map(PROSE.index, crops)), [len(words.split()) for words in crops]
    assert len(starts) > 5 and starts <= set(sentence_starts(PROSE))
    assert lengths[::2] == lengths[1::2]
    assert set(lengths) == set(PRESET.lengths) if for_fusion else min(lengths) < max(lengths) <= PRESET.window


def test_typos_and_swaps_hit_both_classes_alike():
    preset = PRESET.model_copy(update={"noise": 0.3, "lengths": [130]})
    crops, known = [crop(text, PROSE, True, preset, 0) for text in couples(1000)], set(PROSE.split())
    has_slips = np.array([words not in PROSE for words in crops]).reshape(-1, 2)
    typos = np.array([sum(word not in known for word in words.split()) for words in crops]).reshape(-1, 2)
    assert has_slips.mean(0) == pytest.approx([0.3, 0.3], abs=0.04)
    assert (has_slips[:, 0] == has_slips[:, 1]).mean() > 0.95
    assert typos[:, 0].sum() == pytest.approx(typos[:, 1].sum(), rel=0.2)
    assert (has_slips & (typos == 0)).sum(0).min() > 50  # swaps alone


@pytest.mark.parametrize("text", ["", "a", "ab  c ", "今天天气很好 我们一起去", PROSE])
def test_slips_keep_the_number_of_words(text):
    assert {len(with_slips(text, random.Random(seed)).split()) for seed in range(200)} == {len(text.split())}


def test_a_source_short_of_either_class_still_gives_the_other():
    counts = {("forum", 0): 5, ("forum", 1): 25, ("health", 0): 30, ("health", 1): 1}
    texts = [
        LabelledText(name := f"{source} {y} {i}", PROSE, y, source, name)
        for (source, y), count in counts.items()
        for i in range(count)
    ]
    found = Counter((text.source, text.label) for text in in_turns(texts, PRESET.kind_of, {}, 0)[:44])
    assert found["forum", 0] == 5 and found["health", 1] == 1
    assert found["forum", 1] > 15 and found["health", 0] > 15


def test_neither_a_source_nor_a_topic_is_split_between_folds():
    lone = [replace(t, source=f"only-{t.label}", topic=f"own-{t.id}") for t in TEXTS[:20]]
    borrowed = replace(TEXTS[1], id="borrowed", source="source-1")
    texts = [*lone, *TEXTS, borrowed]
    folds, by = assign(texts, 0)
    assert by == "source" and len(set(folds)) > 3
    assert len({(text.source, fold) for text, fold in zip(texts[:-1], folds, strict=False)}) == 5
    assert folds[-1] == folds[texts.index(TEXTS[1])]


def test_texts_that_only_teach_do_not_make_the_folds_go_by_source():
    own = [replace(text, source="mine", topic=f"own {text.topic}") for text in TEXTS]
    folds, by = assign([*own, *TEXTS], 0, len(own))
    assert by == "topic" and len(set(folds[: len(own)])) == 5


def test_a_mirror_is_left_out_with_its_original():
    names = ["xsum", "written-digests", "airbnb", "written-listings", *"abcdef"]
    texts = [
        LabelledText(f"{name} {i}", "", n % 2, name, f"{name} {i}") for n, name in enumerate(names) for i in range(9)
    ]
    for seed in range(5):
        xsum, digests, airbnb, listings = assign(texts, seed)[0][:36:9]
        assert xsum == digests != airbnb == listings


def test_learned_scores_are_out_of_fold():
    """Labels that have nothing to do with the texts can be memorised, but not predicted."""
    rows = plain_rows([0, 1] * 100).with_excerpts([excerpt(synthetic_text(0, i)) for i in range(200)])
    own = fit_signal("ngrams", rows, Setup(None, 0))
    found = features(rows, {"ngrams": own}, None, Executor())
    assert rows.auroc(np.array([row["score"] for row in own.signal.measure(rows.excerpts)])) > 0.95
    assert abs(rows.auroc(np.array([row["ngrams/score"] for row in found])) - 0.5) < 0.12


def test_the_fusions_own_figures_are_out_of_fold():
    rows, noise = plain_rows([0, 1] * 100), np.random.default_rng(0).normal(size=(60, 200))
    fusion, _, p = fitted({f"noise/{i}": column for i, column in enumerate(noise)}, rows)
    assert rows.auroc(fusion(noise.T, rows.words)) > 0.75
    assert abs(rows.auroc(p) - 0.5) < 0.12


def test_a_fusion_is_calibrated_by_length_and_keeps_its_least_weights():
    rng, y, words = np.random.default_rng(0), np.tile([0, 1], 4000), np.repeat([25, 200], 4000)
    strength = np.where(words == 25, 0.5, 1.5)
    columns = {"a/good": (good := rng.normal((2 * y - 1) * strength)), "b/backwards": rng.normal(-y)}
    fusion, calibration, p = fitted(columns, plain_rows(y, words), least_weights={"b/backwards": 0.01})
    assert fusion.weights[1][0] == pytest.approx(0.01 / columns["b/backwards"].std())
    assert np.abs(p - expit(2 * strength * good)).mean() < 0.02
    far = probability(calibration(fusion(np.array([[50.0, 0], [51, 0]]), 200), 200))
    assert far[0] < far[1] < 1


def test_a_stored_hinge_counts_only_beyond_its_knot():
    weights = {"weights": [[0.5, 0], [2, 1], [-1, -2]], "kinds": ["a", "b"]}
    fusion = Fusion(features=["a/x"], hinges=[(0, 1, 1)], centres=[0, 0], **weights)
    low, high = fusion(np.array([[-2.0], [5.0]]), 50)
    assert (low, high) == pytest.approx((np.logaddexp(-2, -2), np.logaddexp(9.5, 2)))
    assert fusion.attributions(np.array([5.0]), 50).sum() == pytest.approx(high - np.logaddexp(-1, -2), abs=1e-3)


def test_a_stored_weight_may_grow_with_length():
    weights = {"weights": [[2], [-1]], "length_weights": [[1], [0.5]], "kinds": ["a"]}
    fusion = Fusion(features=["a/x"], centres=[0], extremes=(25, 100), **weights)
    assert fusion(np.full((4, 1), 3.0), np.array([10, 50, 100, 100_000])) == pytest.approx([1.5, 5, 8.5, 8.5])
    assert fusion.attributions(np.array([3.0]), 25) == pytest.approx([3])


def test_an_uncalibrated_kind_that_looks_human_does_not_raise_the_scores_of_human_texts():
    kind = np.tile(["human", "hidden", "human", "plain", "human", "plain"], 500)
    x, rows = np.random.default_rng(0).normal(4.0 * (kind == "plain")), plain_rows(1 * (kind != "human"), kind=kind)
    seen, unseen, all_named = (
        fitted({"a/x": x}, rows, by_kind=True, kinds=dict.fromkeys(own, Kind(calibrated=False)))[2]
        for own in ([], ["hidden"], ["hidden", "plain"])
    )
    assert np.median(unseen[kind == "human"]) < 0.05 < 0.2 < np.median(seen[kind == "human"])
    assert np.median(unseen[kind == "plain"]) > 0.95
    assert (all_named == seen).all()


def test_kinds_on_either_side_of_human_text_are_both_found():
    kind = np.tile(["human", "above", "human", "below"], 500)
    x = np.random.default_rng(0).normal(4.0 * (kind == "above") - 4.0 * (kind == "below"))
    rows = plain_rows((kind != "human").astype(int), kind=kind)
    blended, by_kind = (rows.auroc(fitted({"rank/x": x}, rows, by_kind=flag)[2]) for flag in (False, True))
    assert blended < 0.6 and by_kind > 0.98


def test_a_switch_in_its_usual_position_contributes_nothing():
    rng, y = np.random.default_rng(0), np.tile([0, 1], 1000)
    columns = {"a/x": rng.normal(y), "b/switch": 1.0 * (rng.random(len(y)) < 0.02 + 0.2 * y)}
    fusion = fitted(columns, plain_rows(y))[0]
    usual, unusual = (fusion.attributions(np.array([0.0, position]), 50)[1] for position in (0, 1))
    assert usual == 0 and unusual > 1


def test_a_threshold_keeps_its_rate_on_new_texts_of_each_length():
    """Short texts score higher here, so that one threshold for all lengths would fail."""
    rng, rows = np.random.default_rng(0), plain_rows([0] * 20_000, np.tile([30, 200], 10_000))

    def scores(words):
        return expit(rng.normal(1.0 * (words < 45)))

    found = thresholds(scores(rows.words), rows, True)
    assert [(t.fpr, t.from_words) for t in found] == [(0.01, 0), (0.01, 160), (0.05, 0), (0.05, 160)]
    for threshold in found:
        new = (scores(np.full(200_000, max(threshold.from_words, 30))) > threshold.p_machine).mean()
        assert (new, threshold.fpr_reached) == pytest.approx((threshold.fpr, threshold.fpr), rel=0.25)


def test_the_stated_rate_is_that_on_sources_which_the_threshold_has_not_seen():
    rows = plain_rows([0] * 5000)
    rows = replace(rows, genre=np.where(rows.fold == 4, "adverts", "news"))
    p = expit(np.random.default_rng(0).normal(3.0 * (rows.fold == 4)))
    strict = thresholds(p, rows, True)[0]
    assert (p > strict.p_machine).mean() <= 0.01 < 0.1 < strict.fpr_reached
    assert (strict.worst_genre, strict.worst_fpr) == ("adverts", pytest.approx(0.75, abs=0.05))


def test_a_few_texts_raise_only_the_old_thresholds_that_they_pass():
    rows = plain_rows([0] * 4000, np.tile([30, 200], 2000))
    old = thresholds(np.where(rows.words == 30, 0.9, 0.6), rows, True)
    new = thresholds(np.full(10, 0.7), plain_rows([0] * 10), False, Head.model_construct(thresholds=old))
    assert [(t.from_words, t.p_machine, t.humans) for t in new] == [(0, 0.9, 10), (160, 0.7, 10)] * 2


def test_a_languages_stated_rate_does_not_rest_on_a_floor_that_its_own_texts_set():
    rows = plain_rows([0] * 5000)
    p, own = expit(np.random.default_rng(0).normal(3.0 * (rows.fold == 4))), np.arange(5000) < 500
    whole, by_whole = Head.model_construct(thresholds=thresholds(p, rows, True)), {}
    for fpr in RATES:
        by_whole[fpr] = flagged(p, rows, fpr)[own]
    strict = thresholds(p[own], rows[own], True, whole, by_whole)[0]
    assert (p[own] > strict.p_machine).mean() <= 0.01 < 0.1 < strict.fpr_reached


def test_no_threshold_lies_below_one_half():
    found = thresholds(np.linspace(0, 0.1, 400), plain_rows([0] * 400), True)
    assert {(threshold.p_machine, threshold.fpr_reached) for threshold in found} == {(0.5, 0)}


def test_the_first_sure_stage_decides():
    bounds = [((-1.5, 1.5), (-1.5, 1.5)), ((-1, 3), (-3, 9)), ((-3, 3), (-5, 1)), (None, None)]
    plans = [[Stage(windows=1, full_windows=1, exit_bounds=pair) for pair in (*own, None)] for own in bounds]
    assert [deciding_stages(expit([[2, -4, 1]]), plain_rows([0]), stages)[0] for stages in plans] == [0, 1, 2, 2]


@pytest.mark.parametrize(("leaning", "stage"), [(1, 0), (-1, 1)])
def test_no_stage_decides_against_a_leaning(leaning, stage):
    stages = [Stage(windows=1, full_windows=1, exit_bounds=own) for own in ((-1, 1), (-1, 1), None)]
    rows = plain_rows([0]).with_excerpts([replace(SHORT, leaning=leaning)])
    assert deciding_stages(expit([[2, -4, 1]]), rows, stages).tolist() == [stage]


def test_a_stage_need_be_less_sure_where_the_rest_changes_less():
    rng, rows = np.random.default_rng(0), plain_rows([0, 1] * 500)
    last = rng.normal(4.0 * rows.y - 2, 2)
    p = expit(last[:, None] + rng.normal(size=(len(rows), 3)) * [2, 1, 0])
    first, second, third = (stage.exit_bounds for stage in with_exits(ONE_STAGE * 3, p, rows, 0.02))
    clearly_human = np.log(0.2 / 0.8)
    assert (clearly_human - first[0]) / (clearly_human - second[0]) == pytest.approx(4, rel=0.1) and third is None
    assert first[1] > second[1] > 0
    assert with_exits(ONE_STAGE * 3, p[:50], rows[np.arange(50)], 0.02) == ONE_STAGE


@pytest.mark.parametrize(
    ("humans", "machines", "scores", "known"),
    [
        (30, 30, (0.1, 0.9), ["en"]),
        (5, 5, (0.1, 0.9), []),
        (500, 29, (0.1, 0.9), []),
        (29, 500, (0.1, 0.9), []),
        (100, 100, (0.6, 0.9), []),
        (100, 100, (0.9, 0.1), []),
    ],
)
def test_a_language_is_known_only_where_enough_of_its_texts_are_told_apart(humans, machines, scores, known):
    rows = plain_rows([0] * humans + [1] * machines)
    assert known_languages(by_language(np.array(scores)[rows.y], rows)) == known


def test_a_language_is_unknown_if_its_threshold_fails_on_other_sources():
    good = {"auroc": 0.9, "balanced_accuracy": 0.8, "humans": 400, "verdict_fpr": 0.01}
    found = {"de": good, "nl": good | {"verdict_fpr": 0.05}, "it": good | {"verdict_fpr": 0.05, "humans": 40}}
    assert known_languages(found | {"other": good}) == ["de", "it"]
