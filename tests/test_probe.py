"""The gated network of the probe and the student, on made-up traces."""

import numpy as np
import pytest
import torch

from pan_detector.files.folder import Folder
from pan_detector.networks.hardware import Hardware
from pan_detector.signals.probe import Probe
from pan_detector.signals.signal import Context
from pan_detector.signals.student import Student
from pan_detector.training.fitters.gated import Gated, means
from pan_detector.training.fitters.probe import _Inputs, _pairs
from pan_detector.training.fitters.student import _tabled

from .helpers import excerpt, traced
from .test_fitting import plain_rows
from .test_token_classes import GRAMMAR, TOKENS


def network(inputs, layers, kinds, steps=1):
    torch.manual_seed(inputs)
    return Gated(inputs, layers, kinds, 0.01, steps, Hardware("cpu", "fp32"))


@pytest.fixture
def window():
    return traced(TOKENS, lms=("a", "b"))


@pytest.fixture
def trained(window):
    """A probe for two LMs and two languages, and the logits that training gives its tokens."""
    samples = [[traced(own, lms=("a", "b"))] for own in (TOKENS[:7], TOKENS[:3])]
    parts = [(_Inputs(lm, samples), network(6, layers, 2)) for lm, layers in (("a", 1), ("b", 2))]
    logits = sum(own(*inputs([window], torch.float32)) for inputs, own in parts).detach().numpy()
    return Probe(["one", "other"], {inputs.lm: inputs.absorbed(own.weights()) for inputs, own in parts}), logits


def test_a_texts_and_a_sentences_logits_are_means_of_the_tokens(window, trained):
    probe, by_token = trained
    whole = dict(zip(probe.kinds, by_token.mean(0), strict=True), log_odds=np.log(np.exp(by_token.mean(0)).sum()))
    assert probe.of(excerpt(window.text, window)) == pytest.approx(whole, abs=2e-3)
    starts, ends = np.array([0, window.text.index("The")]), np.array([window.text.index(".") + 1, len(window.text)])
    expected = np.log(np.exp([by_token[:8].mean(0), by_token[8:].mean(0)]).sum(1))
    np.testing.assert_allclose(probe.log_odds(window, starts, ends), expected, atol=2e-3)


def test_the_linear_part_adds_to_the_logits_by_whether_a_token_is_grammar(window, trained):
    probe, states = trained[0], window.traces["a"].floats()
    linear = np.random.default_rng(0).normal(size=(2, 6, 2)).astype(np.float32)
    adapted = Probe(probe.kinds, {"a": probe.networks["a"] | {"linear": linear}})
    added = adapted.token_logits(window, "a") - probe.token_logits(window, "a")
    np.testing.assert_allclose(added, np.where(np.c_[GRAMMAR], states @ linear[1], states @ linear[0]), atol=1e-4)


def test_a_probe_is_stored_without_loss(window, trained):
    loaded = Probe.load(Context(Folder(None, {}, {"probe.safetensors": trained[0].to_bytes()}), None, None, None))
    assert loaded.of(excerpt(window.text, window)) == trained[0].of(excerpt(window.text, window))


def test_the_student_gives_the_logits_that_were_trained_and_no_window_sees_another():
    trained, rng, lengths = network(8, 4, 3), np.random.default_rng(0), [1, 40, 3, 17]
    embeddings, ids = torch.randn(50, 8), [rng.integers(50, size=n) for n in lengths]
    student = Student(None, _tabled(trained.weights(), embeddings.numpy()))
    together = student.token_logits(np.concatenate(ids), lengths)
    np.testing.assert_allclose(together, trained(embeddings[np.concatenate([*ids, [0]])], lengths).detach(), atol=0.03)
    np.testing.assert_allclose(together, np.vstack([student.token_logits(own, [len(own)]) for own in ids]), atol=1e-5)


def test_the_network_learns_what_only_neighbouring_tokens_show():
    """One class's tokens keep their sign from one to the next, and the other's change it."""
    learner, y, lengths = network(1, 1, 1, steps=60), torch.arange(32) % 2, [8] * 32
    for _ in range(60):
        x = torch.randn(32, 1) * (1 - 2 * y[:, None]) ** torch.arange(8)
        z = means(learner(x.view(-1, 1), lengths), lengths)[:, 0]
        torch.nn.functional.binary_cross_entropy_with_logits(z, y.float()).backward()
        learner.learn()
    assert ((z > 0) == y).float().mean() > 0.85


def test_every_row_is_paired_within_its_source_class_and_fold():
    rng = np.random.default_rng(0)
    rows = plain_rows(rng.integers(2, size=301), source=rng.choice(["a", "b", "c"], 301))
    first, second = _pairs(rows, rng).T
    assert {*first, *second} == set(range(301)) and (first != second).mean() > 0.8
    assert all((own[first] == own[second]).all() for own in (rows.source, rows.y, rows.fold))
