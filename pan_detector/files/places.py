"""Where the package keeps things."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent.parent


def cache_dir() -> Path:
    return Path(os.environ.get("PAN_DETECTOR_CACHE") or platformdirs.user_cache_dir("pan-detector"))


def packaged(name: str) -> Path:
    """A folder that lies inside the package in a wheel, and beside it in a checkout."""
    inside = _PACKAGE / name
    return inside if inside.exists() else _PACKAGE.parent / name


def default_model() -> Path:
    return Path(os.environ.get("PAN_DETECTOR_MODEL") or packaged("models/default"))
