"""Passing texts through a base LM and its instruct versions."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from ..errors import PanDetectorError
from .hardware import Hardware
from .loading import load
from .network import Network
from .spec import LanguageModel
from .statistics import reduce
from .trace import Trace, checkpoints

_LOGITS_AT_ONCE = 7_900_000  # under glibc's largest mmap threshold, so that the buffer is reused
_MOST_PADDING = 0.08


def batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices in batches of like length, each within `budget` padded tokens unless it is one text."""
    batch: list[int] = []
    for i in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        if batch:
            width = lengths[batch[0]]
            if (len(batch) + 1) * width > budget or width - lengths[i] > max(8, _MOST_PADDING * width):
                yield batch
                batch = []
        batch.append(i)
    if batch:
        yield batch


def _running_sums(layers: list[torch.Tensor], row: int, counts: list[int]) -> np.ndarray:
    if not layers:
        return np.zeros((len(counts), 0, 0), np.float32)
    # Position 0 is the start token. Unit RMS keeps the few huge activations from drowning the rest.
    states = torch.stack([layer[row, 1 : counts[-1] + 1] for layer in layers], 1).float()
    states = states * states.square().mean(2, keepdim=True).clamp_min(1e-12).rsqrt()
    return states.cumsum(0)[[count - 1 for count in counts]].cpu().numpy()


class Tracer:
    """LMs that read the same tokens: the first, and instruct models that name it as their base."""

    def __init__(self, family: Sequence[LanguageModel], hardware: Hardware) -> None:
        self.hardware = hardware
        self.tokenizer = load("AutoTokenizer", family[0])
        self.networks = [Network(spec, hardware) for spec in family]
        if len({network.vocabulary for network in self.networks}) > 1:
            raise PanDetectorError(f"{family[-1].name} and its base {family[0].name} have different vocabularies")
        context = getattr(self.networks[0].config, "max_position_embeddings", None) or 1 << 30
        self.max_tokens = min(family[0].max_tokens, context - 1)
        starts = self.tokenizer.bos_token_id, self.tokenizer.eos_token_id, 0
        self.start = next(token for token in starts if token is not None)
        self.budget = hardware.batch_tokens

    def trace(self, texts: Sequence[str]) -> list[list[Trace]]:
        """For each non-empty text, a trace from each LM."""
        # A special token that is written out in a text is plain characters.
        encoded = self.tokenizer(
            list(texts), add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True
        )
        ids = [row[: self.max_tokens] for row in encoded["input_ids"]]
        ends = [np.array([end for _, end in row[: self.max_tokens]], np.int32) for row in encoded["offset_mapping"]]
        traces: dict[int, list[Trace]] = {}
        while len(traces) < len(ids):
            left = [i for i in range(len(ids)) if i not in traces]
            for batch in batches([len(ids[i]) + 1 for i in left], self.budget):
                rows = [left[i] for i in batch]
                try:
                    traces.update(zip(rows, self._batch([ids[i] for i in rows], [ends[i] for i in rows]), strict=True))
                except torch.OutOfMemoryError:
                    if len(rows) == 1:
                        raise
                    self.budget = len(rows) * (len(ids[rows[0]]) + 1) // 2
                    break
        return [traces[i] for i in range(len(ids))]

    @torch.inference_mode()
    def _batch(self, ids: list[list[int]], ends: list[np.ndarray]) -> list[list[Trace]]:
        lengths = [len(row) for row in ids]
        width = max(lengths)
        device = self.hardware.device
        tokens = torch.tensor([[self.start, *row] + [self.start] * (width - len(row)) for row in ids], device=device)
        real = torch.arange(width, device=device) < torch.tensor(lengths, device=device)[:, None]
        counts = [checkpoints(length) for length in lengths]

        last, sums = [], []
        for network in self.networks:
            final, layers = network.states(tokens)
            last.append(final[:, :-1][real])
            sums.append([_running_sums(layers, row, counts[row]) for row in range(len(ids))])

        targets = tokens[:, 1:][real]
        step = max(_LOGITS_AT_ONCE // self.networks[0].vocabulary, 32) * (1 if device.type == "cpu" else 8)
        blocks = []
        for part in (slice(i, i + step) for i in range(0, len(targets), step)):
            logits = [network.logits(x[part], targets[part]) for network, x in zip(self.networks, last, strict=True)]
            blocks.append(reduce(logits, targets[part]))
        statistics = np.concatenate(blocks, 1)
        if not np.isfinite(statistics).all():
            raise PanDetectorError(f"an LM overflowed in {self.hardware.precision}; try --precision fp32")
        per_text = np.split(statistics, np.cumsum(lengths)[:-1], 1)
        return [
            [Trace(ends[row], per_text[row][m], np.array(counts[row]), sums[m][row]) for m in range(len(self.networks))]
            for row in range(len(ids))
        ]
