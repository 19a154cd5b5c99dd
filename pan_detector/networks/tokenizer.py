"""A model's tokenizer, from its tokenizer.json."""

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
    def __init__(self, model: Checkpoint) -> None:
        folder = fetch(model)
        if model.auto_tokenizer or not (folder / "tokenizer.json").exists():
            loaded = load("AutoTokenizer", model)
            self.pieces, starts = loaded.backend_tokenizer, [loaded.bos_token_id, loaded.eos_token_id]
        else:
            config = json.loads((folder / "config.json").read_bytes())
            self.pieces = tokenizers.Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
            starts = [config.get("text_config", config).get(key) for key in ("bos_token_id", "eos_token_id")]
        self.start: int = next((token for token in starts if isinstance(token, int)), 0)
        self.pieces.no_truncation()
        self.pieces.no_padding()
        self.pieces.encode_special_tokens = True  # one that is written out is plain characters

    def __call__(self, text: str, most: int | None = None) -> Tokens:
        found = self.pieces.encode(text, add_special_tokens=False)
        return Tokens(found.ids[:most], found.offsets[:most])

    def vocabulary(self, with_added: bool = True) -> dict[str, int]:
        return dict(self.pieces.get_vocab(with_added))
