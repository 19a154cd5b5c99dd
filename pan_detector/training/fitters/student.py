"""Training the student: on the probe's token logits where an LM has read, and on the labels of all the texts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ...exagpt.vectors import principal_components
from ...networks.loading import load
from ...networks.tokenizer import Tokenizer
from ...networks.trace import Window
from ...signals.probe import Probe
from ...signals.student import Student, neighbours
from ...system.progress import chunked, progress
from ...system.threads import in_threads
from ..rows import Rows
from . import Fitted, Setup

_COMPONENTS, _WIDTH, _LAYERS = 192, 64, 4
_EPOCHS, _FEWEST_STEPS, _BATCH, _RATE, _DECAY = 1.5, 100, 32, 1e-2, 0.05
_RUN, _LONGEST = 64, 1024  # a run of so many tokens is drawn from so many of a text's first
_DISTILLING = 0.05  # the weight of a token's squared distance from its teacher


class _Network(nn.Module):
    """A token's vector is a linear map of the LM's, so that rare tokens get a sensible one."""

    def __init__(self, embeddings: torch.Tensor, kinds: int) -> None:
        super().__init__()
        self.embeddings, self.table = embeddings, nn.Linear(embeddings.shape[1], _WIDTH)
        self.convolutions: Any = nn.ModuleList(nn.Linear(3 * _WIDTH, 2 * _WIDTH) for _ in range(_LAYERS))
        self.output = nn.Linear(_WIDTH, kinds)

    def forward(self, ids: Sequence[np.ndarray]) -> Any:
        count = sum(map(len, ids))
        ids = [*ids, np.zeros(-count % 256, np.int32)]  # oneDNN compiles its products anew for each shape
        x = self.table(self.embeddings[np.concatenate(ids)]).float()
        places = torch.from_numpy(neighbours(list(map(len, ids)), _LAYERS))
        for near, convolution in zip(places, self.convolutions, strict=True):
            normed = functional.rms_norm(x, [_WIDTH], eps=1e-6)
            value, gate = convolution(normed.index_select(0, near.flatten()).view(len(x), -1)).chunk(2, 1)
            x = x + value * gate.relu()
        return self.output(x)[:count].float()

    @torch.no_grad()
    def weights(self) -> dict[str, np.ndarray]:
        scales = (table := self.table(self.embeddings)).abs().amax(1, keepdim=True) / 127
        found = {
            "table": (table / scales).round().to(torch.int8),
            "scales": scales,
            "convolutions": torch.stack([own.weight.view(2, _WIDTH, -1).mT for own in self.convolutions]),
            "biases": torch.stack([own.bias.view(2, 1, _WIDTH) for own in self.convolutions]),
            "output": self.output.weight.T,
            "bias": self.output.bias,
        }
        return {name: x.detach().contiguous().numpy() for name, x in found.items()}


def _taught(rows: Rows, teacher: Fitted, lm: str, setup: Setup) -> list[np.ndarray]:
    """For each row's window, [probes, tokens, kinds]: the model's probe, and then each fold's."""
    probes, found = [own for own in (teacher.signal, *teacher.by_fold.values()) if isinstance(own, Probe)], []

    def logits(window: Window) -> np.ndarray:
        return np.array([probe.token_logits(window, lm) + probe.bias for probe in probes], np.float16)

    with progress("Asking the student's teacher", len(rows)) as advance:
        for chunk in chunked((excerpt.windows[0] for excerpt in rows.excerpts), 64):
            found += in_threads(logits, setup.context.reader.with_states(chunk))
            advance(len(chunk))
    return found


def fit(rows: Rows, setup: Setup) -> Fitted:
    """Each fold's student learns from that fold's probe. All train on the CPU, side by side."""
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

    def train(job: tuple[_Network, int, np.ndarray, np.ndarray]) -> Student:
        (network, number, *used), rng = job, np.random.default_rng(setup.seed)
        optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
        for read, others in zip(
            draws(rows, used[0], _BATCH, rng), draws(corpus, used[1], _BATCH // 2, rng), strict=True
        ):
            ids = [windows[i] for i in read]
            ids += [texts[i][rng.integers(max(len(texts[i]) - _RUN, 0) + 1) :][:_RUN] for i in others]
            with torch.autocast("cpu", torch.bfloat16, enabled=setup.context.reader.hardware.precision == "bf16"):
                logits = network(ids)
            goal = torch.from_numpy(np.concatenate([taught[i][number] for i in read])).float()
            z = torch.segment_reduce(logits, "mean", lengths=torch.tensor(list(map(len, ids)))).logsumexp(1)
            loss = functional.binary_cross_entropy_with_logits(
                z, torch.tensor([*rows.y[read], *corpus.y[others]]).float()
            )
            (loss + _DISTILLING * functional.mse_loss(logits[: len(goal)], goal)).backward()
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            advance(1)
        return Student(tokenizer.pieces, network.weights())

    torch.manual_seed(setup.seed)
    splits = [(0, np.ones(len(rows), bool), np.ones(len(corpus), bool))]
    splits += [(i, used, corpus.fold != fold) for i, (fold, used) in enumerate(rows.splits(), 1)]
    with progress("Training the student", steps * len(splits)) as advance:
        whole, *by_fold = in_threads(train, [(_Network(embeddings, kinds), *own) for own in splits])
    return Fitted(whole, dict(zip(teacher.by_fold, by_fold, strict=True)))
