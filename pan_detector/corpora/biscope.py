"""BiScope (Guo et al. 2024, CC BY-SA 4.0): fiction, reviews and abstracts, with LLM paraphrases."""

from collections.abc import Iterator
from pathlib import Path

from .counterpart import Counterpart, load_json

_DOMAINS = {
    "Arxiv": ("arxiv", "abstract", "continued"),
    "Creative": ("writingprompts", "fiction", "generated"),
    "Yelp": ("yelp", "review", "rewritten"),
}


def read(root: Path) -> Iterator[Counterpart]:
    for domain, (source, genre, kind) in _DOMAINS.items():
        items = load_json(root / "Dataset" / domain / f"{domain}_human.json")
        humans = [item if isinstance(item, str) else item.get("essay") or item.get("abs", "") for item in items]
        for folder, made in (("Dataset", kind), ("Paraphrased_Dataset", "paraphrased")):
            for path in sorted((root / folder / domain).glob("*.json")):
                model = path.stem.removeprefix(f"{domain}_")
                if model != "human":
                    for human, machine in zip(humans, load_json(path), strict=False):
                        yield Counterpart(human, machine, source, genre, model, made, shares_opening=domain == "Arxiv")
