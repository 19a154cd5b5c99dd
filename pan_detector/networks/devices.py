"""What torch can do on this machine."""

import logging

import psutil
import torch

from ..errors import PanDetectorError

log = logging.getLogger(__name__)
DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16, "int8": torch.float32}


def has_bf16(device: torch.device) -> bool:
    """In hardware: emulated bf16 is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def _fastest(device: torch.device) -> str:
    """Volta and Turing cards have fast fp16 and no bf16; older ones have neither."""
    if has_bf16(device):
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


def has_onednn(device: torch.device) -> bool:
    """Whether this is an x86 CPU with AVX2 or more, and torch was built with oneDNN."""
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return device.type == "cpu" and is_x86 and torch.backends.mkldnn.is_available()


def packs_weights(device: torch.device, precision: str) -> bool:
    """Whether oneDNN runs the blocks' linear layers. Without AVX-512 it is no faster than torch's own."""
    is_wide = torch.backends.cpu.get_cpu_capability().startswith("AVX512")
    return has_onednn(device) and is_wide and (precision == "fp32" or (precision == "bf16" and has_bf16(device)))


def free_memory(device: torch.device) -> int:
    if device.type == "cuda":
        torch.cuda.empty_cache()
        return torch.cuda.mem_get_info(device)[0]
    return int(psutil.virtual_memory().available)


def choose(device: str, precision: str) -> tuple[str, str]:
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
    if precision not in DTYPES:
        raise PanDetectorError(f"unknown precision {precision!r}: use auto, {', '.join(DTYPES)}")
    if precision == "int8" and not has_onednn(chosen):
        raise PanDetectorError("precision int8 runs only with device cpu, on an x86 processor with AVX2")
    return device, precision
