"""A masked LM of the RoBERTa family, as far as its last kept layer."""

from collections.abc import Sequence

import torch
from torch.nn.utils.rnn import pad_sequence

from .devices import packs_weights
from .hardware import Hardware
from .linear import PackedLinear
from .loading import load
from .network import Output
from .spec import LanguageModel


class MaskedLM:
    """It sees each token's whole window, and gives states but no probabilities."""

    def __init__(self, spec: LanguageModel, hardware: Hardware) -> None:
        self.layers, hardware = spec.layers, hardware.for_model("roberta")
        options = {"num_hidden_layers": max(spec.layers), "add_pooling_layer": False, "dtype": hardware.dtype}
        self.model = load("AutoModel", spec, **options).to(hardware.device).eval()
        config = self.model.config
        self.end, self.pad = torch.tensor([config.eos_token_id], device=hardware.device), config.pad_token_id
        self.vocabulary: int = config.vocab_size
        self.context: int = config.max_position_embeddings - self.pad - 2  # positions count on from the pad token's id
        for name, layer in [*self.model.named_modules()] if packs_weights(hardware.device, hardware.precision) else ():
            if isinstance(layer, torch.nn.Linear):
                self.model.set_submodule(name, PackedLinear(layer.weight, layer.bias))

    def forward(self, rows: Sequence[torch.Tensor], to_end: bool, paused: torch.Tensor | None = None) -> Output:
        ids = pad_sequence([torch.cat([row, self.end]) for row in rows], True, self.pad)
        beyond = torch.arange(ids.shape[1], device=ids.device) - ids.new_tensor([[len(row)] for row in rows])
        states = self.model(ids, attention_mask=beyond <= 0, output_hidden_states=True).hidden_states
        return Output([states[layer][beyond < 0] for layer in self.layers], None, None)

    def logits(self, final: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        raise TypeError("a masked LM is never read to its end")
