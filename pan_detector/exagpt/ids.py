"""A span's id is its pointer: text, first token, length. An id of -1 is no span."""

import numpy as np


def pack(text: int | np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return np.asarray(np.asarray(text, np.int64) << 32 | starts.astype(np.int64) << 8 | lengths)


def unpack(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return ids >> 32, ids >> 8 & 0xFFFFFF, ids & 0xFF
