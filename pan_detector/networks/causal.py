"""Any causal LM that transformers can load."""

import copy
import logging
import threading
from collections.abc import Sequence
from typing import Any

import torch

from .hardware import Hardware
from .linear import output_layer
from .loading import load
from .network import Output, Padding
from .spec import LanguageModel

log = logging.getLogger(__name__)
_TRIAL_TOKENS = 12
_TOLERANCE = {"fp32": 1e-3, "fp16": 0.02, "bf16": 0.05}  # as a share of the logits' spread


class CausalLM:
    """It always runs to its last block. Its output layer runs apart only where that gives the model's own logits."""

    def __init__(self, spec: LanguageModel, hardware: Hardware) -> None:
        self.hardware = hardware = hardware.for_model(load("AutoConfig", spec).model_type)
        self.model = load("AutoModelForCausalLM", spec, dtype=hardware.dtype).to(hardware.device).eval()
        self.layers, config = spec.layers, self.model.config.get_text_config()
        self.context: int = getattr(config, "max_position_embeddings", None) or 1 << 30
        self.cap = getattr(config, "final_logit_softcapping", None)
        head = self.model.get_output_embeddings()
        self.vocabulary = len(head.weight)
        self.head = output_layer(head.weight.detach(), head.bias, hardware, may_shift=not self.cap)
        self.is_split, self.local = True, threading.local()
        if not self._agrees():
            log.info("%s changes its logits in a way of its own, so it is read on the plain, slower path", spec.name)
            self.is_split = False

    def _own_model(self) -> Any:
        """This thread's copy, which shares the weights. Some models keep state in their modules during a pass."""
        if not hasattr(self.local, "model"):
            shared = {id(tensor): tensor for tensor in (*self.model.parameters(), *self.model.buffers())}
            self.local.model = copy.deepcopy(self.model, shared)
        return self.local.model

    @torch.inference_mode()
    def _agrees(self) -> bool:
        ids = torch.linspace(3, self.vocabulary // 2, _TRIAL_TOKENS, device=self.hardware.device).long()[None]
        expected = self._own_model()(input_ids=ids, use_cache=False).logits[0].float().log_softmax(1)
        try:
            final: Any = self.forward([ids[0]], True).final
            found = self.logits(final, ids[0]).log_softmax(1)
            return bool((found - expected).abs().mean() <= _TOLERANCE[self.hardware.precision] * expected.std())
        except (AttributeError, RuntimeError, TypeError):  # its body is not where most models have theirs
            return False

    def forward(self, rows: Sequence[torch.Tensor], to_end: bool, paused: torch.Tensor | None = None) -> Output:
        run = self._own_model().base_model if self.is_split else self._own_model()
        padding = Padding(rows)
        out = run(input_ids=padding.add(torch.cat([*rows])), use_cache=False, output_hidden_states=bool(self.layers))
        final = padding.remove(out.last_hidden_state if self.is_split else out.logits) if to_end else None
        return Output([padding.remove(out.hidden_states[layer]) for layer in self.layers], final, None)

    def logits(self, final: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        if not self.is_split:
            return final.float()
        logits = self.head(final, targets)
        return self.cap * torch.tanh(logits / self.cap) if self.cap else logits
