"""Four publishers that share Fast-DetectGPT's layout and its human texts.

Fast-DetectGPT (Bao et al. 2024, MIT), Glimpse (Bao et al. 2025, MIT), EvoBench (MIT) and ImBD (Chen et al. 2025,
Apache-2.0).
"""

from collections.abc import Iterator
from pathlib import Path

import regex

from .counterpart import Counterpart, load_json

_DOMAINS = {
    "xsum": ("xsum", "news", "en"),
    "writing": ("writingprompts", "fiction", "en"),
    "squad": ("wikipedia", "encyclopedia", "en"),
    "pubmed": ("pubmed", "abstract", "en"),
    "peerread": ("peerread", "peer-review", "en"),
    "bulgarian": ("bulgarian-news", "news", "bg"),
    "indonesian": ("indonesian-news", "news", "id"),
    "russian": ("russian-texts", "mixed", "ru"),
    "spanish": ("spanish-web", "mixed", "es"),
    "portuguese": ("portuguese-web", "mixed", "pt"),
}
_BASE_MODELS = {"gpt-neox-20b", "gpt2-xl", "opt-2.7b"}
_DATE = regex.compile(r"-20\d\d-?\d\d-?\d\d$")


def read(root: Path) -> Iterator[Counterpart]:
    for path in sorted(root.rglob("*.raw_data.json"), key=Path.as_posix):
        domain, *middle, name = path.name.removesuffix(".raw_data.json").lower().split("_")
        source, genre, language = _DOMAINS[domain]
        model = {"chatgpt": "gpt-3.5-turbo"}.get(name, _DATE.sub("", name).removeprefix("meta-"))
        if {"rewrite", "polish"} & set(middle):
            kind = "rewritten"
        else:
            kind = "base" if model in _BASE_MODELS else "continued" if language == "en" else "generated"
        texts = load_json(path)
        # PubMed's rewrites keep the "Question: ... Answer:" opening as well.
        shares_opening = kind in ("base", "continued") or domain == "pubmed"
        for human, machine in zip(texts["original"], texts.get("sampled") or texts["rewritten"], strict=True):
            yield Counterpart(human, machine, source, genre, model, kind, language, shares_opening)
