"""A text whose author is known."""

from dataclasses import dataclass

HUMAN, MACHINE = 0, 1


@dataclass(frozen=True)
class LabelledText:
    """`source` is where the human text came from; its machine counterparts share that and its `topic`."""

    id: str
    text: str
    label: int
    source: str = ""
    topic: str = ""
    model: str = ""
    kind: str = ""
    genre: str = ""
    language: str = ""
    quotable: bool = True  # whether evidence can fetch its words, for a model that does not hold them
