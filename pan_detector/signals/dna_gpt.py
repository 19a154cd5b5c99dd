"""DNA-GPT (Yang et al. 2024): regenerate a text's second half, and compare n-grams with the original."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, Self

import regex
import torch

from ..networks.loading import Lazy, load
from ..networks.reader import Reader
from ..networks.tokenizer import Tokenizer
from ..system.progress import chunked
from ..text.marks import Highlight
from ..text.words import digest
from .excerpt import Excerpt
from .signal import Context, Features, Signal

SAMPLES, TEMPERATURE = 5, 0.7
_CANDIDATES, _TEXTS_AT_ONCE = 50, 12
_WORD = regex.compile(r"\w+")


def _writer(reader: Reader) -> tuple[Any, Any, Tokenizer, int]:
    """The first family's last LM, its decoder and tokenizer, and the most tokens that it reads."""
    family, hardware = reader.families[0], reader.hardware
    # For one token at a time, plain attention is several times faster on a CPU.
    model = load("AutoModelForCausalLM", family[-1], dtype=hardware.dtype, attn_implementation="eager")
    most = min(family[0].max_tokens, (getattr(model.config, "max_position_embeddings", None) or 1 << 30) - 1)
    return model.to(hardware.device).eval(), load("AutoTokenizer", family[0]), Tokenizer(family[0]), most


@torch.inference_mode()
def _sample(model: Any, special: list[int], start: int, prompts: list[list[int]]) -> list[list[int]]:
    """SAMPLES continuations of each prompt, as long as it. Each prompt seeds its own draws."""
    steps, written = len(prompts[0]), []
    generators = (torch.Generator().manual_seed(int(digest(str(prompt)), 16) >> 1) for prompt in prompts)
    draws = torch.cat([torch.rand(SAMPLES, steps, generator=generator) for generator in generators]).to(model.device)
    out = model(torch.tensor([[start, *prompt] for prompt in prompts], device=model.device), logits_to_keep=1)
    out.cache.batch_repeat_interleave(SAMPLES)
    logits = out.logits[:, -1].float().repeat_interleave(SAMPLES, 0)
    for step in range(steps):
        logits[:, special] = -torch.inf
        top, candidates = logits.topk(_CANDIDATES)
        below = (top / TEMPERATURE).softmax(1).cumsum(1)[:, :-1] < draws[:, step, None]
        written.append(candidates.gather(1, below.sum(1, keepdim=True)))
        logits = model(written[-1], cache=out.cache).logits[:, -1].float()
    return torch.cat(written, 1).tolist()


def regenerate(
    texts: Sequence[str], model: Any, decoder: Any, tokenizer: Tokenizer, most: int
) -> list[tuple[slice, list[str]]]:
    """For each text, where its second half lies, and what the LM wrote in its place."""
    tokens = [tokenizer(text, most) for text in texts]
    alike = defaultdict(list)
    for i, own in enumerate(tokens):
        alike[len(own.ids) // 16 * 8 or len(own.ids) // 2].append(i)  # rounded, so that texts share a batch
    found = {}
    for half, members in alike.items():
        for batch in chunked(members, _TEXTS_AT_ONCE):
            written = _sample(model, decoder.all_special_ids, tokenizer.start, [tokens[i].ids[:half] for i in batch])
            for i, samples in zip(batch, chunked(decoder.batch_decode(written), SAMPLES), strict=True):
                found[i] = slice(tokens[i].offsets[half - 1][1], tokens[i].offsets[2 * half - 1][1]), samples
    return [found[i] for i in range(len(texts))]


def _ngrams(words: list[str], n: int) -> set[tuple[str, ...]]:
    return {tuple(words[i : i + n]) for i in range(len(words) - n + 1)}


def overlap(original: str, regenerated: Sequence[str]) -> Features:
    """The paper's BScore, on 4- to 25-grams. A small LM seldom matches those, so shorter n-grams are given too."""
    own, others = _WORD.findall(original.lower()), [_WORD.findall(text.lower()) for text in regenerated]

    def shared(words: list[str], n: int) -> float:
        return len(_ngrams(words, n) & _ngrams(own, n)) / max(len(_ngrams(own, n)), 1)

    bscores = [sum(n * math.log(n) * shared(words, n) for n in range(4, 26)) / max(len(words), 1) for words in others]
    short = {f"{n}-grams": sum(shared(words, n) for words in others) / len(others) for n in (1, 2, 3)}
    return {"bscore": sum(bscores) / len(others), **short}


def _runs(text: str, half: slice, regenerated: str) -> Iterator[Highlight]:
    own, new = list(_WORD.finditer(text, half.start, half.stop)), _WORD.findall(regenerated)
    matcher = SequenceMatcher(None, [word[0].lower() for word in own], [word.lower() for word in new], autojunk=False)
    for i, j, size in matcher.get_matching_blocks():
        if size >= 2:
            note = f"The LM also wrote: {' '.join(new[max(j - 4, 0) : j + size + 4])}"
            yield Highlight(start=own[i].start(), end=own[i + size - 1].end(), value=size, note=note)


class DnaGpt(Signal):
    directions = (("", 1),)

    def __init__(self, reader: Reader) -> None:
        self.writer = Lazy(_writer, reader)

    @classmethod
    def load(cls, context: Context) -> Self:
        return cls(context.reader)

    def measure(self, excerpts: Sequence[Excerpt]) -> list[Features]:
        texts = [excerpt.text for excerpt in excerpts]
        return [
            overlap(text[half], new) for text, (half, new) in zip(texts, regenerate(texts, *self.writer()), strict=True)
        ]

    def highlights(self, excerpt: Excerpt) -> list[Highlight]:
        """Runs of two words or more that the LM wrote too; of overlapping runs, the longest."""
        half, regenerated = regenerate([excerpt.text], *self.writer())[0]
        runs = (run for new in regenerated for run in _runs(excerpt.text, half, new))
        kept: list[Highlight] = []
        for run in sorted(runs, key=lambda run: -run.value):
            if all(run.end <= other.start or other.end <= run.start for other in kept):
                kept.append(run)
        return sorted(kept, key=lambda run: run.start)
