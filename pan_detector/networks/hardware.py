"""Choosing the device and the precision."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from ..errors import PanDetectorError
from .hub import weights

log = logging.getLogger(__name__)
_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16, "int8": torch.float32}


def _has_bf16(device: torch.device) -> bool:
    """In hardware: emulated bf16 is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def _fastest(device: torch.device) -> str:
    """Volta and Turing cards have fast fp16 and no bf16; older ones have neither."""
    if _has_bf16(device):
        return "bf16"
    return "fp16" if device.type == "cuda" and torch.cuda.get_device_capability(device)[0] == 7 else "fp32"


def _missing_code(gpu: int) -> str | None:
    """Machine code runs on later cards of its generation, and intermediate code (compute_N) on any later card."""
    major, minor = torch.cuda.get_device_capability(gpu)
    architectures = torch.cuda.get_arch_list()
    for kind, _, name in (arch.partition("_") for arch in architectures):
        if kind not in ("sm", "compute"):  # a ROCm build
            return None
        built = divmod(int(name.rstrip("af")), 10)
        if built <= (major, minor) and (kind == "compute" or built[0] == major):
            return None
    return f"torch {torch.__version__} has no code for this GPU (sm_{major}{minor})" if architectures else None


def _has_usable_gpu() -> bool:
    if not torch.cuda.is_available():
        return False
    if fault := _missing_code(0):
        log.warning("Using the CPU: %s", fault)
    return not fault


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    precision: str

    @classmethod
    def choose(cls, device: str = "auto", precision: str = "auto") -> Hardware:
        """`auto` takes a CUDA GPU that torch can use. A device that was asked for and is missing is an error."""
        if device == "auto":
            device = "cuda" if _has_usable_gpu() else "cpu"
        kind, _, number = device.partition(":")
        if kind not in ("cpu", "cuda", "mps") or (number and not number.isdigit()):
            raise PanDetectorError(f"unknown device {device!r}: use auto, cpu, cuda, cuda:N or mps")
        present = {"cpu": 1, "cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available())}[kind]
        if int(number or 0) >= present:
            raise PanDetectorError(f"device {device} was asked for, but torch {torch.__version__} sees no such device")
        if kind == "cuda" and (fault := _missing_code(int(number or 0))):
            raise PanDetectorError(f"device {device} was asked for, but {fault}; install a build for that card")
        chosen = torch.device(device)
        if precision == "auto":
            precision = _fastest(chosen)
        if precision not in _DTYPES:
            raise PanDetectorError(f"unknown precision {precision!r}: use auto, {', '.join(_DTYPES)}")
        hardware = cls(chosen, precision)
        if precision == "int8" and not hardware.has_onednn:
            raise PanDetectorError("precision int8 runs only with device cpu, on an x86 processor with AVX2")
        return hardware

    def for_model(self, model_type: str) -> Hardware:
        """For an LM that transformers runs: it has no int8 layers, and Gemma's activations overflow fp16."""
        needs_fp32 = self.precision == "int8" or (self.precision == "fp16" and "gemma" in model_type)
        return replace(self, precision="fp32") if needs_fp32 else self

    def __str__(self) -> str:
        return f"device {self.device}, precision {self.precision}"

    @property
    def dtype(self) -> torch.dtype:
        """That of the activations."""
        return _DTYPES[self.precision]

    @property
    def gpu(self) -> int | None:
        """The number of the CUDA device."""
        return self.device.index or 0 if self.device.type == "cuda" else None

    @property
    def has_onednn(self) -> bool:
        """Whether this is an x86 CPU with AVX2 or more, and torch was built with oneDNN."""
        is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
        return self.device.type == "cpu" and is_x86 and torch.backends.mkldnn.is_available()

    @property
    def packs_weights(self) -> bool:
        """Whether oneDNN runs the blocks' linear layers. Without AVX-512 it is no faster than torch's own."""
        is_wide = torch.backends.cpu.get_cpu_capability().startswith("AVX512")
        is_native = self.precision == "fp32" or (self.precision == "bf16" and _has_bf16(self.device))
        return self.has_onednn and is_wide and is_native

    @property
    def chunk(self) -> int:
        """Texts to score before answers are written. On a GPU, LMs may have to be swapped for each chunk."""
        return 64 if self.device.type == "cpu" else 512

    def memory_for(self, folders: Iterable[Path]) -> float:
        """The bytes that these models need: their weights, which are mostly published in 16 bits; an fp32 copy of
        each output layer, which is 2 GB for Gemma's 256,000 tokens; and a third more for activations.
        """
        needed = 0.0
        for folder in folders:
            config = json.loads((folder / "config.json").read_bytes())
            needed += sum(path.stat().st_size for path in weights(folder)) * self.dtype.itemsize / 2 * 1.33
            needed += 4 * config.get("vocab_size", 0) * config.get("hidden_size", 0)
        return needed
