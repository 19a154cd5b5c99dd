"""Training the student: on the probe's token logits where an LM has read, and on the labels of all the texts."""

import numpy as np
import torch
from torch.nn import functional

from ...exagpt.vectors import principal_components
from ...networks.loading import load
from ...networks.tokenizer import Tokenizer
from ...networks.trace import Window
from ...signals.gated import Weights
from ...signals.probe import Probe
from ...signals.student import Student
from ...system.progress import chunked, progress
from ...system.threads import in_threads
from ..rows import Rows
from . import Fitted, Setup
from .gated import PADDING, Gated, means

_COMPONENTS, _LAYERS = 384, 4
_EPOCHS, _FEWEST_STEPS, _BATCH, _RATE = 1.5, 100, 32, 4e-3
_RUN, _LONGEST = 64, 1024  # a run of so many tokens is drawn from so many of a text's first
_DISTILLING = 0.003  # the weight of a token's squared distance from its teacher


def _tabled(own: Weights, embeddings: np.ndarray) -> Weights:
    """A token's vector is a linear map of the LM's, so that rare tokens get a sensible one."""
    table = embeddings @ own.pop("input") + own.pop("shift")
    scales = np.abs(table).max(1, keepdims=True) / 127
    return own | {"table": (table / scales).round().astype(np.int8), "scales": scales}


def _taught(rows: Rows, teacher: Fitted, lm: str, setup: Setup) -> list[np.ndarray]:
    """For each row's window, [probes, tokens, kinds]: the model's probe, and then each fold's."""
    probes, found = [own for own in (teacher.signal, *teacher.by_fold.values()) if isinstance(own, Probe)], []

    def logits(window: Window) -> np.ndarray:
        return np.array([probe.token_logits(window, lm) for probe in probes], np.float16)

    with progress("Asking the student's teacher", len(rows)) as advance:
        for chunk in chunked((excerpt.windows[0] for excerpt in rows.excerpts), 64):
            found += in_threads(logits, setup.context.reader.with_states(chunk))
            advance(len(chunk))
    return found


def fit(rows: Rows, setup: Setup) -> Fitted:
    """Each fold's student learns from that fold's probe."""
    lm, teacher = next(lm for lm in setup.context.reader.lms if lm.layers), setup.fitted["probe"]
    tokenizer, rows, corpus = Tokenizer(lm), rows.by_window(), setup.corpus or rows
    vectors = load("AutoModel", lm).get_input_embeddings().weight.detach().float().numpy()
    centred = vectors - vectors.mean(0)
    vectors = centred @ principal_components(centred, _COMPONENTS)
    embeddings, taught = torch.from_numpy(vectors / vectors.std(0)).float(), _taught(rows, teacher, lm.label, setup)
    windows = [np.array(tokenizer(own.text, lm.max_tokens).ids, np.int32) for own in rows.excerpts]
    texts = [np.array(tokenizer(own.text, _LONGEST).ids, np.int32) for own in corpus.texts]
    kinds = taught[0].shape[2]
    steps = max(_FEWEST_STEPS, int(_EPOCHS * len(rows) / _BATCH))

    def draws(own: Rows, used: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
        return rng.choice(np.flatnonzero(used), (steps, size), p=(weights := own[used].weights()) / weights.sum())

    def train(job: tuple[Gated, int, np.ndarray, np.ndarray]) -> Student:
        (network, number, *used), rng = job, np.random.default_rng(setup.seed)
        batches = draws(rows, used[0], _BATCH, rng), draws(corpus, used[1], _BATCH // 2, rng)
        for read, others in zip(*batches, strict=True):
            ids = [windows[i] for i in read]
            ids += [texts[i][rng.integers(max(len(texts[i]) - _RUN, 0) + 1) :][:_RUN] for i in others]
            lengths, y = list(map(len, ids)), torch.tensor([*rows.y[read], *corpus.y[others]]).float()
            logits = network(embeddings[np.concatenate([*ids, np.zeros(-sum(lengths) % PADDING, np.int32)])], lengths)
            goal = torch.from_numpy(np.concatenate([taught[i][number] for i in read])).float()
            loss = functional.binary_cross_entropy_with_logits(means(logits, lengths).logsumexp(1), y)
            (loss + _DISTILLING * functional.mse_loss(logits[: len(goal)], goal)).backward()
            network.learn()
            advance(1)
        return Student(tokenizer.pieces, _tabled(network.weights(), embeddings.numpy()))

    torch.manual_seed(setup.seed)
    splits = [(0, np.ones(len(rows), bool), np.ones(len(corpus), bool))]
    splits += [(i, used, corpus.fold != fold) for i, (fold, used) in enumerate(rows.splits(), 1)]
    settings = embeddings.shape[1], _LAYERS, kinds, _RATE, steps, setup.context.reader.hardware
    with progress("Training the student", steps * len(splits)) as advance:
        whole, *by_fold = in_threads(train, [(Gated(*settings), *own) for own in splits])
    return Fitted(whole, dict(zip(teacher.by_fold, by_fold, strict=True)))
