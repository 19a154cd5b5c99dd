"""Building PAN-style test pairs from labelled texts."""

import random
from collections import defaultdict
from collections.abc import Sequence

from ..errors import PanDetectorError
from ..text.labelled import HUMAN, MACHINE, LabelledText
from ..text.words import count_words, digest, first_words
from .labelled_set import Item, LabelledSet


def same_length(one: str, other: str) -> tuple[str, str]:
    words = min(count_words(one), count_words(other))
    return first_words(one, words), first_words(other, words)


def make_pairs(texts: Sequence[LabelledText], seed: int, limit: int | None = None) -> LabelledSet:
    """Each machine text with a human text of its topic, or else of its source. Lengths match; sides are drawn."""
    rng = random.Random(seed)
    humans: dict[tuple[str, str], list[LabelledText]] = defaultdict(list)
    for text in texts:
        if text.label == HUMAN:
            for key in (("topic", text.topic), ("source", text.source), ("any", "")):
                humans[key].append(text)
    machines = [text for text in texts if text.label == MACHINE]
    if not humans or not machines:
        raise PanDetectorError("pairs need both human and machine texts")
    items: list[Item] = []
    for machine in rng.sample(machines, min(limit or len(machines), len(machines))):
        human = rng.choice(humans["topic", machine.topic] or humans["source", machine.source] or humans["any", ""])
        side = rng.choice((1, -1))
        generator = (machine.model or "machine").replace("/", "_")
        notes = {"source_id": f"{generator}/{machine.topic}", "source": machine.source, "model": machine.model}
        notes = {key: value for key, value in notes.items() if value}
        name = digest(f"{seed} {len(items)} {machine.text}")
        items.append(Item(name, same_length(human.text, machine.text)[::side], (HUMAN, MACHINE)[::side], notes))
    return LabelledSet(items)
