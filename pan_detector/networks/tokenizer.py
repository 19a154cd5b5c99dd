"""A model's tokenizer, as transformers would set it up."""

import json
from dataclasses import dataclass

import tokenizers

from .hub import fetch
from .loading import load
from .spec import Checkpoint


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    offsets: list[tuple[int, int]]


class Tokenizer:
    """GPT-2's kind loads without transformers, whose import takes seconds."""

    def __init__(self, model: Checkpoint) -> None:
        pieces, config = (fetch(model) / name for name in ("tokenizer.json", "tokenizer_config.json"))
        settings = json.loads(config.read_bytes()) if config.exists() and pieces.exists() else {}
        if settings.get("tokenizer_class") == "GPT2Tokenizer" and isinstance(settings.get("bos_token"), str):
            self.pieces = tokenizers.Tokenizer.from_buffer(pieces.read_bytes())
            self.pieces.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(bool(settings.get("add_prefix_space")))
            self.start: int = self.pieces.token_to_id(settings["bos_token"]) or 0
        else:
            loaded = load("AutoTokenizer", model)
            self.pieces = loaded.backend_tokenizer
            self.start = next(token for token in (loaded.bos_token_id, loaded.eos_token_id, 0) if token is not None)
        self.pieces.no_truncation()
        self.pieces.no_padding()
        self.pieces.encode_special_tokens = True  # one that is written out is plain characters

    def __call__(self, text: str, most: int | None = None) -> Tokens:
        found = self.pieces.encode(text, add_special_tokens=False)
        return Tokens(found.ids[:most], found.offsets[:most])

    def vocabulary(self, with_added: bool = True) -> dict[str, int]:
        return dict(self.pieces.get_vocab(with_added))
