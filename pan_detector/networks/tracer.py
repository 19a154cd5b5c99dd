"""Passing windows through a base LM and its instruct versions."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch

from ..errors import PanDetectorError
from ..system.runtime import release_memory
from ..system.threads import in_threads
from .causal import CausalLM
from .hardware import Hardware
from .hub import fetch
from .llama import Llama, is_plain_llama
from .loading import LOADING
from .masked import MaskedLM
from .network import Network, Output
from .spec import LanguageModel
from .tokenizer import Tokenizer, Tokens
from .trace import COLUMNS, Depth, Trace, Window

_LOGITS_AT_ONCE = 7_900_000  # under glibc's largest mmap threshold, so that the buffer is reused
_CPU_TOKENS, _GPU_TOKENS = 400, 8192  # in a batch
_FEWEST_BATCHES = 6  # so that cores share a small job. Batches, and so rounding, never depend on the number of cores.


def _load(spec: LanguageModel, hardware: Hardware) -> Network:
    folder = fetch(spec)
    config = json.loads((folder / "config.json").read_bytes())
    depth = config.get("text_config", config).get("num_hidden_layers") or config.get("n_layer") or float("inf")
    if not all(1 <= layer <= depth for layer in spec.layers):
        raise PanDetectorError(f"{spec.name} has layers 1 to {depth}, not {spec.layers}")
    if spec.masked:
        return MaskedLM(spec, hardware)
    return Llama(spec, folder, hardware) if is_plain_llama(folder, config) else CausalLM(spec, hardware)


def _batches(sizes: dict[Window, int], budget: int) -> list[list[Window]]:
    """Windows of like length, the longest first."""
    batches: list[list[Window]] = []
    for window in sorted(sizes, key=lambda window: -sizes[window]):
        longest = sizes[batches[-1][0]] if batches else budget
        if batches and (len(batches[-1]) + 1) * longest <= budget and sizes[window] >= 0.85 * longest:
            batches[-1].append(window)
        else:
            batches.append([window])
    return batches


class Tracer:
    """LMs that read the same tokens: the first, and instruct models that name it as their base."""

    def __init__(self, family: Sequence[LanguageModel], hardware: Hardware) -> None:
        self.family, self.tokenizer, self.hardware = family, Tokenizer(family[0]), hardware
        self.networks: dict[str, Network] = {}  # by label
        self.max_tokens = min(family[0].max_tokens, self._network(family[0]).context - 1)
        self.budget = _GPU_TOKENS

    def _network(self, spec: LanguageModel) -> Network:
        with LOADING:
            if spec.label not in self.networks:
                network = _load(spec, self.hardware)
                if spec.base and not self._reads_as_base(spec, network):
                    raise PanDetectorError(f"{spec.name} and its base {spec.base} have different vocabularies")
                self.networks[spec.label] = network
        return self.networks[spec.label]

    def _reads_as_base(self, spec: LanguageModel, network: Network) -> bool:
        """An instruct model may add special tokens, in rows that its base has spare."""
        own, base = (tokenizer.vocabulary(with_added=False) for tokenizer in (Tokenizer(spec), self.tokenizer))
        return own == base and network.vocabulary == self.networks[self.family[0].label].vocabulary

    def trace(self, windows: Sequence[Window], depth: Depth, only: Sequence[LanguageModel] = ()) -> None:
        """Give each non-empty window its traces. Only LMs with `layers` have anything to give at Depth.STATES."""
        specs = [spec for spec in only or self.family if spec.layers or depth is Depth.STATISTICS]
        for spec in specs:
            self._network(spec)
        sizes = {window: len(self.tokens(window).ids) for window in windows}
        if len(windows) == 1:  # its LMs share the cores
            self._batch(specs, depth, list(windows), in_threads if self.hardware.device.type == "cpu" else map)
        elif self.hardware.device.type == "cpu":
            budget = min(_CPU_TOKENS, sum(sizes.values()) // _FEWEST_BATCHES)
            batches = sorted(_batches(sizes, budget), key=lambda batch: -sum(sizes[window] for window in batch))
            in_threads(partial(self._batch, specs, depth), batches)  # the smallest last, so that cores end together
            if depth is Depth.STATISTICS and budget == _CPU_TOKENS:  # a small job would feel the cost
                release_memory()
        else:
            self._on_device(specs, depth, sizes)

    def _on_device(self, specs: list[LanguageModel], depth: Depth, sizes: dict[Window, int]) -> None:
        """The budget halves whenever memory runs out."""
        while sizes:
            batch = _batches(sizes, self.budget)[0]
            try:
                self._batch(specs, depth, batch)
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
                self.budget = len(batch) // 2 * sizes[batch[0]]
            else:
                for window in batch:
                    del sizes[window]

    def tokens(self, window: Window) -> Tokens:
        return self.tokenizer(window.text, self.max_tokens)

    def _batch(self, specs: list[LanguageModel], depth: Depth, windows: list[Window], each: Any = map) -> None:
        """`each` maps over the LMs."""
        tokens = list(map(self.tokens, windows))
        lengths = [1 + len(own.ids) for own in tokens]  # with the start token
        ids = torch.tensor([i for own in tokens for i in (self.tokenizer.start, *own.ids)], device=self.hardware.device)
        rows = ids.split(lengths)

        @torch.inference_mode()
        def forward(spec: LanguageModel) -> Output:
            paused = [window.paused[spec.label] for window in windows if spec.label in window.paused]
            resumed = torch.cat(paused) if len(paused) == len(windows) else None
            return self.networks[spec.label].forward(rows, depth is Depth.STATISTICS, resumed)

        outputs = list(each(forward, specs))
        statistics = self._statistics(specs, outputs, rows, each) if depth is Depth.STATISTICS else None
        for m, (spec, output) in enumerate(zip(specs, outputs, strict=True)):
            states = np.split(self._states(output.layers), np.cumsum(lengths)[:-1]) if output.layers else None
            paused = None if output.paused is None else output.paused.split(lengths)
            for row, window in enumerate(windows):
                ends = np.array([end for _, end in tokens[row].offsets], np.int32)
                if states is not None:
                    own = states[row][1:]  # without the start token
                else:
                    own = window.traces[spec.label].states if spec.layers else np.zeros((len(ends), 0, 0), np.float16)
                columns = statistics[row][m] if statistics else np.zeros((0, len(COLUMNS)), np.float32)
                window.traces[spec.label] = Trace(ends, own, columns)
                window.paused.pop(spec.label, None)
                if paused is not None:
                    window.paused[spec.label] = paused[row]

    def _finite(self, numbers: np.ndarray) -> np.ndarray:
        if not np.isfinite(numbers).all():
            raise PanDetectorError(f"an LM overflowed in {self.hardware.precision}; try --precision fp32")
        return numbers

    def _states(self, layers: list[torch.Tensor]) -> np.ndarray:
        """Unit RMS keeps the few huge activations from drowning the rest."""
        states = torch.stack(layers, 1).float()
        return self._finite(torch.nn.functional.rms_norm(states, states.shape[-1:], eps=1e-12).half().cpu().numpy())

    def _statistics(
        self, specs: list[LanguageModel], outputs: list[Any], rows: Sequence[torch.Tensor], each: Any
    ) -> list[np.ndarray]:
        """For each window, [models, tokens, COLUMNS]. Logits are made and reduced a few rows at a time."""
        from .statistics import reduce

        lengths, targets = [len(row) for row in rows], torch.cat([row[1:] for row in rows])
        finals = [torch.cat([own[:-1] for own in output.final.split(lengths)]) for output in outputs]
        networks = [self.networks[spec.label] for spec in specs]
        step = max(_LOGITS_AT_ONCE * (1 if targets.device.type == "cpu" else 8) // networks[0].vocabulary, 32)

        @torch.inference_mode()
        def logits(part: slice, m: int) -> torch.Tensor:
            return networks[m].logits(finals[m][part], targets[part])

        parts = (slice(i, i + step) for i in range(0, len(targets), step))
        reduced = [reduce(list(each(partial(logits, part), range(len(specs)))), targets[part]) for part in parts]
        return np.split(self._finite(np.concatenate(reduced, 1)), np.cumsum([length - 1 for length in lengths])[:-1], 1)
