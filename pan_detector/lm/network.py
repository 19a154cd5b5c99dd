"""One causal LM, split into its body and its output layer so that whole logits never exist."""

import copy
from collections.abc import Callable
from typing import Any

import torch
from torch import nn

from ..errors import PanDetectorError
from .hardware import Hardware
from .loading import load
from .spec import LanguageModel


class _PackedLinear(nn.Module):
    """A linear layer whose weights are laid out for oneDNN once, not in every call."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None = None) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(weight.detach(), 512)
        self.bias = bias

    def forward(self, x: torch.Tensor) -> Any:
        return torch.ops.mkldnn._linear_pointwise(x, self.packed, self.bias, "none", [], "")


def _pack(body: nn.Module) -> None:
    for parent in list(body.modules()):
        for name, child in list(parent.named_children()):
            if type(child) is nn.Linear:
                setattr(parent, name, _PackedLinear(child.weight, child.bias))


class _ShiftedHead:
    """A bf16 output layer that subtracts the written token's logit before its result is rounded.

    Plain bf16 logits lie near 20, where they are rounded to 1/8 and tie. No statistic changes with a row's shift, and
    near 0 the rounding is fine. The shift is two further inputs, its high and its low bits, with weights of -1.
    """

    def __init__(self, weight: torch.Tensor) -> None:
        self.weight = weight.detach()
        self.linear = _PackedLinear(torch.cat([self.weight, self.weight.new_full((len(weight), 2), -1)], 1))

    def __call__(self, states: torch.Tensor, targets: torch.Tensor) -> Any:
        shift = (states.float() * self.weight[targets].float()).sum(1, keepdim=True)
        high = shift.bfloat16()
        return self.linear(torch.cat([states, high, (shift - high).bfloat16()], 1)).float()


class Network:
    def __init__(self, spec: LanguageModel, hardware: Hardware) -> None:
        model = load("AutoModelForCausalLM", spec, dtype=hardware.dtype).to(hardware.device).eval()
        self.config = model.config.get_text_config()
        self.layers = spec.layers
        if not all(1 <= layer <= self.config.num_hidden_layers for layer in spec.layers):
            raise PanDetectorError(f"{spec.name} has layers 1 to {self.config.num_hidden_layers}, not {spec.layers}")
        self.body = model.base_model
        self.cap = getattr(self.config, "final_logit_softcapping", None)
        head = model.get_output_embeddings()
        self.vocabulary = len(head.weight)
        self.head: Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
        if hardware.packs_weights:
            _pack(self.body)
        if hardware.packs_weights and hardware.precision == "bf16" and head.bias is None and not self.cap:
            self.head = _ShiftedHead(head.weight)
        else:  # in fp32, since 16-bit logits tie, which distorts gaps and ranks
            exact = head if hardware.precision == "fp32" else copy.deepcopy(head).float()
            exact = _PackedLinear(exact.weight, exact.bias) if hardware.packs_weights else exact
            self.head = lambda states, _: exact(states.float())

    def states(self, ids: torch.Tensor) -> tuple[torch.Tensor, list[torch.Tensor]]:
        """The last hidden states and those to pool. Padding is on the right, where a causal model never looks."""
        out = self.body(input_ids=ids, use_cache=False, output_hidden_states=bool(self.layers))
        return out.last_hidden_state, [out.hidden_states[layer] for layer in self.layers]

    def logits(self, states: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        """In fp32, each row up to a constant."""
        logits = self.head(states, targets)
        scale = (getattr(self.config, "logit_scale", None) or 1) / (getattr(self.config, "logits_scaling", None) or 1)
        if scale != 1:
            logits *= scale
        return self.cap * torch.tanh(logits / self.cap) if self.cap else logits
