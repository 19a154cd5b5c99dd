"""The sample, the folds and the fusion, on made-up texts and numbers."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from pan_detector.errors import PanDetectorError
from pan_detector.model.stage import Stage
from pan_detector.running.executor import Executor
from pan_detector.text.labelled import LabelledText
from pan_detector.text.windows import sentence_starts
from pan_detector.training.calibration import thresholds
from pan_detector.training.features import fit_signal, out_of_fold
from pan_detector.training.fitters import Setup
from pan_detector.training.folds import assign
from pan_detector.training.fusion import Material, Recipe, fit_head
from pan_detector.training.preset import Kind, Preset
from pan_detector.training.rows import Rows
from pan_detector.training.sample import draw
from pan_detector.training.settling import deciding_stages, settling_stages
from pan_detector.training.summary import known_languages

from .helpers import LONG, excerpt, synthetic_corpus, synthetic_text

TEXTS = [LabelledText(**record) for record in synthetic_corpus(30)]
PRESET = Preset.named("default")
ONE_STAGE = [Stage(windows=1, deep=1)]


def plain_rows(y, words=50, **columns):
    n, y = np.arange(len(y)), np.array(y)
    defaults = {"excerpts": n, "crops": n, "source": 0 * n, "group": 0 * n, "fold": n // 2 % 5, "emphasis": 0 * n + 1.0}
    return Rows(y=y, words=0 * n + words, **(defaults | {"kind": np.where(y, "machine", "human")} | columns))


def head_for(columns, rows, **options):
    material = Material(rows, np.column_stack(list(columns.values())), np.arange(len(rows))[:, None])
    return fit_head(material, Recipe(list(columns), ONE_STAGE, **options))


def test_a_budget_is_balanced_and_nested():
    small, large, other = (list(draw(TEXTS, n, PRESET, str, seed)) for n, seed in ((12, 0), (40, 0), (12, 1)))
    assert small == large[:12] != other
    assert set(Counter((crop.text.source, crop.text.label) for crop in small).values()) == {2}


def test_kinds_get_their_shares_and_crops_start_sentences():
    kinds, prose = ["base", "recent", *["rewritten"] * 4, "generated"], " ".join(LONG.split())
    marks = [*({"kind": kind} for kind in kinds), {"model": "claude-2026", "kind": "recent"}, {"language": "ru"}]
    marks.append({"model": "chatgpt+dipper", "kind": "paraphrased"})
    texts = [
        LabelledText(f"{i} {label}", prose, label, "s", str(i), **marks[i % 10]) for i in range(800) for label in (0, 1)
    ]
    crops = list(draw(texts, 400, PRESET, str, 0))
    found = Counter(PRESET.kind_of(crop.text) for crop in crops if crop.text.label)
    assert found == pytest.approx({name: 200 * kind.share for name, kind in PRESET.kinds.items()}, abs=1)
    starts = {prose.index(crop.words) for crop in crops}
    assert len(starts) > 5 and starts <= set(sentence_starts(prose))
    lengths = [Counter(len(crop.words.split()) for crop in crops if crop.text.label == label) for label in (0, 1)]
    assert lengths[0] == lengths[1] and min(lengths[0]) == 25


def test_a_genre_short_of_either_class_still_gives_the_other():
    """Long human texts are cropped again where they are few, and come alone where they are many."""
    counts = {("forum", 0): 5, ("forum", 1): 15, ("health", 0): 30, ("health", 1): 1}
    texts = [
        LabelledText(name := f"{genre} {y} {i}", " ".join(LONG.split()), y, f"{genre} {y}", name, genre=genre)
        for (genre, y), count in counts.items()
        for i in range(count)
    ]
    found = Counter((crop.text.genre, crop.text.label) for crop in draw(texts, 44, PRESET, str, 0))
    assert found["forum", 0] == found["forum", 1] == 15
    assert found["health", 0] > 10 * found["health", 1] > 0


def test_a_source_of_one_class_shares_a_fold_with_its_genre():
    lone = [replace(t, source=f"only-{t.label}", topic=f"own-{t.id}", genre="fiction") for t in TEXTS[:20]]
    folds = assign([*lone, *TEXTS], 0)
    assert (folds.by, len(set(folds.of_text[:20])), len(set(folds.of_text))) == ("source", 1, 4)


def test_learned_scores_are_out_of_fold(tmp_path):
    """Labels that have nothing to do with the texts can be memorised, but not predicted."""
    rows = plain_rows([0, 1] * 100).with_excerpts([excerpt(synthetic_text(0, i)) for i in range(200)])
    fitted = fit_signal("ngrams", rows, np.arange(5), Setup(None, 0, tmp_path))
    found = out_of_fold(rows, {"ngrams": fitted}, None, Executor(), "Measuring")
    assert rows.auroc(np.array([own["score"] for own in fitted.signal.measure(rows.excerpts)])) > 0.95
    assert abs(rows.auroc(np.array([own["ngrams/score"] for own in found])) - 0.5) < 0.12


def test_the_fusions_own_figures_are_out_of_fold():
    rows, noise = plain_rows([0, 1] * 100), np.random.default_rng(0).normal(size=(60, 200))
    fitted = head_for({f"noise/{i}": column for i, column in enumerate(noise)}, rows)
    assert rows.auroc(fitted.head.fusion(noise.T, rows.words)) > 0.75
    assert abs(rows.auroc(fitted.p) - 0.5) < 0.12


def test_a_fusion_is_calibrated_by_length_and_keeps_its_least_weights():
    rng, y, words = np.random.default_rng(0), np.tile([0, 1], 4000), np.repeat([25, 200], 4000)
    strength = np.where(words == 25, 0.5, 1.5)
    columns = {"a/good": (good := rng.normal((2 * y - 1) * strength)), "b/backwards": rng.normal(-y)}
    fitted = head_for(columns, plain_rows(y, words), least={"b/backwards": 0.01})
    assert fitted.head.fusion.weights[1][0] == pytest.approx(0.01 / columns["b/backwards"].std())
    assert np.abs(fitted.p - expit(2 * strength * good)).mean() < 0.02
    far = [fitted.head.p_machine({"a/good": x, "b/backwards": 0}, 200) for x in (50, 51)]
    assert far[0] < far[1] < 1


def test_a_bent_feature_may_count_only_in_its_tail():
    rng, y = np.random.default_rng(0), np.tile([0, 1], 2000)
    x = rng.normal(5.0 * y * (rng.random(len(y)) < 0.3))
    head = head_for({"a/x": x}, plain_rows(y), bent={"a/x": 1}).head
    low, middle, high = (head.p_machine({"a/x": value}, 50) for value in (-2, 0, 5))
    assert abs(low - middle) < 0.15 and high > 0.95
    moved = head.fusion(np.array([5.0]), np.array(50)) - np.logaddexp.reduce(head.fusion.weights[-1])
    assert head.fusion.pushes(np.array([5.0]), 50).sum() == pytest.approx(moved, abs=1e-3)


def test_a_weight_may_grow_with_length_unless_its_signal_is_learned():
    rng, y, words = np.random.default_rng(0), np.tile([0, 1], 2000), np.repeat([25, 200], 2000)
    columns = {"a/steady": rng.normal(1.0 * y), "b/growing": rng.normal(2.0 * y * (words == 200))}
    head = head_for(columns, plain_rows(y, words), by_kind=True, learned=["a/steady"]).head
    short, long, endless = (head.fusion.pushes(np.array([2.0, 3.0]), n) for n in (25, 201, 100_000))
    assert abs(short[1]) < 0.5 and long[1] > 3
    assert short[0] == long[0] and (endless == long).all()


def test_kinds_on_either_side_of_human_text_are_both_found():
    kind = np.tile(["human", "above", "human", "below"], 500)
    x = np.random.default_rng(0).normal(4.0 * (kind == "above") - 4.0 * (kind == "below"))
    rows = plain_rows((kind != "human").astype(int), kind=kind)
    blended, by_kind = (rows.auroc(head_for({"a/x": x}, rows, by_kind=flag).p) for flag in (False, True))
    assert blended < 0.6 and by_kind > 0.98


def test_a_switch_in_its_usual_position_pushes_nothing():
    rng, y = np.random.default_rng(0), np.tile([0, 1], 1000)
    columns = {"a/x": rng.normal(y), "b/switch": 1.0 * (rng.random(len(y)) < 0.02 + 0.2 * y)}
    fusion = head_for(columns, plain_rows(y)).head.fusion
    usual, unusual = (fusion.pushes(np.array([0.0, position]), 50)[1] for position in (0, 1))
    assert usual == 0 and unusual > 1


def test_a_limited_kind_takes_only_its_signals_unless_it_is_most_of_the_texts():
    def weights(kinds):
        rng, kind = np.random.default_rng(0), np.tile(kinds, 400)
        y = (kind != "human").astype(int)
        columns, rows = (
            {"a/x": rng.normal(y), "b/x": rng.normal(y)},
            plain_rows(y, rng.integers(25, 200, len(y)), kind=kind),
        )
        fusion = head_for(columns, rows, by_kind=True, least={"b/x": 0.1}, limited={"rare": ["a"]}).head.fusion
        return dict(zip(fusion.kinds, (np.abs(fusion.weights) + np.abs(fusion.growth))[:2].T.tolist(), strict=True))

    found = weights(["human", "rare", "human", "common", "human", "common"])
    assert found["rare"][1] == 0 and min(found["rare"][0], *found["common"]) > 0.5
    assert min(weights(["human", "rare", "human", "rare", "human", "common"])["rare"]) > 0.5


def test_a_kind_learns_from_the_texts_that_it_borrows_even_if_it_has_none_of_its_own():
    kind = np.tile(["human", "lender", "human", "other"], 500)
    x, rows = np.random.default_rng(0).normal(2.0 * (kind == "lender")), plain_rows(1 * (kind != "human"), kind=kind)
    borrowed = {"borrower": {"lender": 0.25}, "idle": {"absent": 1}}
    fusion = head_for({"a/x": x}, rows, by_kind=True, borrowed=borrowed).head.fusion
    odds = dict(zip(fusion.kinds, np.exp(fusion.logits(np.array([2.0]), np.array(50))), strict=True))
    assert set(odds) == {"borrower", "lender", "other"}
    assert odds["borrower"] / odds["lender"] == pytest.approx(0.25, rel=0.1)


def test_a_kind_cannot_borrow_from_one_that_the_preset_lacks():
    with pytest.raises(PanDetectorError, match="unknown kind 'bsae': use own"):
        PRESET.model_copy(update={"kinds": {"own": Kind(borrows={"bsae": 1})}}).pinned(())


def test_an_uncalibrated_kind_that_looks_human_does_not_raise_the_scores_of_human_texts():
    kind = np.tile(["human", "hidden", "human", "plain", "human", "plain"], 500)
    x, rows = np.random.default_rng(0).normal(4.0 * (kind == "plain")), plain_rows(1 * (kind != "human"), kind=kind)
    seen, unseen, all_named = (
        head_for({"a/x": x}, rows, by_kind=True, uncalibrated=own).p for own in ([], ["hidden"], ["hidden", "plain"])
    )
    assert np.median(unseen[kind == "human"]) < 0.05 < 0.2 < np.median(seen[kind == "human"])
    assert np.median(unseen[kind == "plain"]) > 0.95
    assert (all_named == seen).all()


def test_a_threshold_keeps_its_rate_on_sources_that_it_has_not_seen():
    rng, rows = np.random.default_rng(0), plain_rows([0, 1] * 2000)
    p = expit(rng.normal(3.0 * rows.y + 0.3 * rows.fold))
    for threshold in thresholds(p, rows, True):
        assert threshold.fpr / 2 < threshold.fpr_reached <= threshold.fpr
        assert threshold.p_machine > np.quantile(p[rows.y == 0], 1 - threshold.fpr)


def test_the_first_sure_stage_decides():
    levels = [(1.5, 1.5), (3, 3), (3, 5), (None, None)]
    plans = [[Stage(windows=1, deep=1, settled_at=level) for level in (*own, None)] for own in levels]
    assert [deciding_stages(expit([[2, -4, 1]]), stages)[0] for stages in plans] == [0, 1, 2, 2]


def test_a_stage_need_be_less_sure_where_the_rest_changes_less():
    rng, rows = np.random.default_rng(0), plain_rows([0, 1] * 500)
    last = rng.normal(4.0 * rows.y - 2, 2)
    p = expit(last[:, None] + rng.normal(size=(len(rows), 3)) * [2, 1, 0])
    first, second, third = (stage.settled_at for stage in settling_stages(ONE_STAGE * 3, p, rows, 0.01))
    assert first / second == pytest.approx(4, rel=0.1) and third is None
    assert settling_stages(ONE_STAGE * 3, p[:50], rows[np.arange(50)], 0.01) == ONE_STAGE


def test_a_language_is_known_only_where_its_texts_are_told_apart():
    good, poor = {"auroc": 0.95, "balanced_accuracy": 0.9}, {"auroc": 0.95, "balanced_accuracy": 0.6}
    found = {"en": {"rows": 900, **good}, "es": {"rows": 200, **poor}, "fr": {"rows": 4, **good}}
    assert known_languages(found) == ["en"]
