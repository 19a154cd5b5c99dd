"""OUTFOX (Koike et al. 2024, Apache-2.0): school essays, with DIPPER's paraphrases."""

from collections.abc import Iterator
from pathlib import Path

from ..files.unpickle import load_plain
from .counterpart import Counterpart

_MODELS = {"chatgpt": "gpt-3.5-turbo", "text_davinci_003": "text-davinci-003", "flan_t5_xxl": "flan-t5-xxl"}


def read(root: Path) -> Iterator[Counterpart]:
    files = [("test", "chatgpt/test/test_outfox_attacks.pkl", "gpt-3.5-turbo+outfox", "generated")]
    for folder, model in _MODELS.items():
        files += [(split, f"{folder}/{split}/{split}_lms.pkl", model, "generated") for split in ("valid", "test")]
        files.append(("test", f"dipper/{folder}/test_attacks.pkl", f"{model}+dipper", "paraphrased"))
    for split, name, model, kind in files:
        humans = load_plain(root / "data" / "common" / split / f"{split}_humans.pkl")
        for human, machine in zip(humans, load_plain(root / "data" / name), strict=True):
            yield Counterpart(human, machine, "school-essays", "essay", model, kind)
