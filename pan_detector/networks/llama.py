"""Plain Llama models, such as SmolLM2, in torch alone.

Unlike transformers' own, this one starts at once, loads a block only when a text reaches it, and can pause at a layer.
"""

import json
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from torch.nn import functional

from .hardware import Hardware
from .linear import OutputLayer, linear, output_layer
from .network import Output, Padding
from .spec import LanguageModel

_PLAIN = {"model_type": "llama", "hidden_act": "silu", "attention_bias": None, "mlp_bias": None, "rope_scaling": None}
_SIZES = ("vocab_size", "max_position_embeddings", "hidden_size", "num_attention_heads", "num_hidden_layers")


class _Block(NamedTuple):
    attention_norm: torch.Tensor
    attention_in: Callable[[torch.Tensor], torch.Tensor]
    attention_out: Callable[[torch.Tensor], torch.Tensor]
    mlp_norm: torch.Tensor
    mlp_in: Callable[[torch.Tensor], torch.Tensor]
    mlp_out: Callable[[torch.Tensor], torch.Tensor]


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    return config.get("rope_parameters") or {"rope_type": "default", "rope_theta": config.get("rope_theta", 10_000)}


def _has_plain_weights(folder: Path, is_tied: bool) -> bool:
    """Where a config ties the embeddings, transformers still prefers an output layer that is stored."""
    try:
        with safe_open(folder / "model.safetensors", "pt") as file:
            names = file.keys()
    except (OSError, SafetensorError):
        return False
    return "model.embed_tokens.weight" in names and ("lm_head.weight" in names) != is_tied


def is_plain_llama(folder: Path, config: dict[str, Any]) -> bool:
    """A config that leaves a number to its default is left to transformers, which knows the defaults."""
    return (
        all((config.get(key) or None) == value for key, value in _PLAIN.items())
        and all(config.get(key) for key in (*_SIZES, "rms_norm_eps"))
        and _rope(config).get("rope_type") == "default"
        and bool(_rope(config).get("rope_theta"))
        and "quantization_config" not in config
        and _has_plain_weights(folder, bool(config.get("tie_word_embeddings")))
    )


class Llama:
    def __init__(self, spec: LanguageModel, folder: Path, hardware: Hardware) -> None:
        self.config = config = json.loads((folder / "config.json").read_bytes())
        self.path, self.hardware, self.layers = folder / "model.safetensors", hardware, spec.layers
        self.vocabulary: int = config["vocab_size"]
        self.context: int = config["max_position_embeddings"]
        self.heads = config["num_attention_heads"]
        self.head_width = config.get("head_dim") or config["hidden_size"] // self.heads
        steps = torch.arange(0, self.head_width, 2, device=hardware.device) / self.head_width
        self.frequencies = _rope(config)["rope_theta"] ** -steps
        self.embedding = self._stored("model.embed_tokens")  # mostly in 16 bits, so it is widened a row at a time
        self.final_norm = self._weight("model.norm")
        self.blocks: list[_Block] = []
        self.head: OutputLayer | None = None
        self.loading = threading.Lock()

    def _stored(self, *names: str) -> torch.Tensor:
        """The file is mapped for this call only, so that its pages do not count as the process's memory."""
        with safe_open(self.path, "pt") as file:
            parts = [file.get_tensor(f"{name}.weight") for name in names]
            return torch.cat(parts).to(self.hardware.device)

    def _weight(self, *names: str) -> torch.Tensor:
        return self._stored(*names).to(self.hardware.dtype)

    def _block(self, number: int) -> _Block:
        def weight(*names: str) -> torch.Tensor:
            return self._weight(*(f"model.layers.{len(self.blocks)}.{name}" for name in names))

        if number >= len(self.blocks):
            with self.loading:
                while number >= len(self.blocks):
                    block = _Block(
                        weight("input_layernorm"),
                        linear(weight("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"), self.hardware),
                        linear(weight("self_attn.o_proj"), self.hardware),
                        weight("post_attention_layernorm"),
                        linear(weight("mlp.gate_proj", "mlp.up_proj"), self.hardware),
                        linear(weight("mlp.down_proj"), self.hardware),
                    )
                    self.blocks.append(block)
        return self.blocks[number]

    def _norm(self, x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        return functional.rms_norm(x.float(), weight.shape, eps=self.config["rms_norm_eps"]).to(x.dtype) * weight

    def _through(
        self, block: _Block, x: torch.Tensor, cos: torch.Tensor, sin: torch.Tensor, padding: Padding
    ) -> torch.Tensor:
        """Only attention sees padding."""
        heads = block.attention_in(self._norm(x, block.attention_norm)).unflatten(1, (-1, self.head_width))
        shared = (heads.shape[1] - self.heads) // 2
        turned = heads[:, :-shared].roll(self.head_width // 2, 2).mul_(sin)
        heads[:, :-shared].mul_(cos).add_(turned)
        queries, keys, values = padding.add(heads).transpose(1, 2).split([self.heads, shared, shared], 1)
        mixed = functional.scaled_dot_product_attention(queries, keys, values, is_causal=True, enable_gqa=True)
        x = block.attention_out(padding.remove(mixed.transpose(1, 2)).flatten(1)).add_(x)
        gate, up = block.mlp_in(self._norm(x, block.mlp_norm)).chunk(2, 1)
        return block.mlp_out(functional.silu(gate).mul_(up)).add_(x)

    def forward(self, rows: Sequence[torch.Tensor], to_end: bool, paused: torch.Tensor | None = None) -> Output:
        pause, depth, padding = max(self.layers, default=0), self.config["num_hidden_layers"], Padding(rows)
        x, first = (
            (self.embedding[torch.cat([*rows])].to(self.hardware.dtype), 0) if paused is None else (paused, pause)
        )
        angles = padding.positions[:, None, None] * self.frequencies
        cos, sin = angles.cos().repeat(1, 1, 2).to(x.dtype), torch.cat([-angles.sin(), angles.sin()], 2).to(x.dtype)
        kept = {}
        for number in range(first + 1, (depth if to_end else pause) + 1):
            x = self._through(self._block(number - 1), x, cos, sin, padding)
            if number == depth:
                x = self._norm(x, self.final_norm)
            if number in self.layers:
                kept[number] = x
        layers = [kept[number] for number in self.layers] if paused is None else []
        return Output(layers, x, None) if to_end else Output(layers, None, x)

    def logits(self, final: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        with self.loading:
            if self.head is None:
                weight = self.embedding if self.config.get("tie_word_embeddings") else self._stored("lm_head")
                self.head = output_layer(weight.to(self.hardware.dtype), None, self.hardware)
        return self.head(final, targets)
