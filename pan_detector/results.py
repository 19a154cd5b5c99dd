"""What a detector returns."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Score:
    """`words` counts the text's words, up to the model's limit; the score rests on the first `words_read` of them.

    `warnings` are sentences for the user, such as about the language.
    """

    p_machine: float
    words: int
    words_read: int
    disguised: bool = False
    warnings: tuple[str, ...] = ()

    @property
    def p_human(self) -> float:
        return 1 - self.p_machine


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """`p_text2_human` is PAN's `is_human`."""

    p_text2_human: float
    score1: Score
    score2: Score

    @property
    def p_text1_human(self) -> float:
        return 1 - self.p_text2_human


@dataclass(frozen=True, kw_only=True)
class Neighbour:
    """A similar span in the datastore. `text` and its surroundings are None where the passage is not at hand."""

    label: str
    similarity: float
    source: str
    model: str
    text: str | None
    before: str | None
    after: str | None


@dataclass(frozen=True, kw_only=True)
class Span:
    """`p` is the share of machine neighbours and `r` their mean similarity."""

    start: int
    end: int
    p: float
    r: float
    neighbours: list[Neighbour]


@dataclass(frozen=True, kw_only=True)
class Token:
    """`rank` is 1 for the token that the LM expected most."""

    start: int
    end: int
    rank: int


@dataclass(frozen=True, kw_only=True)
class Highlight:
    """A rival method's evidence. A positive `value` points to a machine."""

    start: int
    end: int
    value: float
    note: str


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """Every `start` and `end` indexes `text`, which is as the user gave it.

    `verdict` is machine (above `threshold`, set for 1% false positives), human or unsure. `contributions` are each
    signal's push in log-odds, positive towards machine.
    """

    text: str
    method: str
    p_machine: float
    p_overall: float
    verdict: str
    threshold: float
    contributions: dict[str, float]
    spans: list[Span]
    tokens: list[Token]
    highlights: list[Highlight]
    disguises: list[tuple[int, int]]
    notices: list[str]

    @property
    def p_human(self) -> float:
        return 1 - self.p_machine
