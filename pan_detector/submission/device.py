"""Saying so when the CUDA image has no GPU."""

import sys
from pathlib import Path

from ..system import runtime

_CUDA_PINS = Path("/opt/setup/cuda.txt")  # only the CUDA image has them
_RULE = "!" * 100


def warn_without_gpu() -> None:
    """The image must still run, since tira-cli's smoke test seldom passes a GPU."""
    if _CUDA_PINS.exists():
        runtime.prepare()
        from ..networks.hardware import Hardware

        if Hardware.choose().gpu is None:
            warning = "warning: NO USABLE GPU. This CUDA image can run only on the CPU here, which is far slower."
            print(_RULE, warning, _RULE, sep="\n", file=sys.stderr, flush=True)
