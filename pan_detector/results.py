"""What a detector returns."""

from dataclasses import dataclass, field, replace

from .text.marks import Highlight, LeftOut, Passage, Span, Token


@dataclass(frozen=True, kw_only=True)
class Score:
    """`words` counts the words of the text's prose, and the score rests on `words_read` of them.

    `verdict` is machine, human or unsure. `language` is an ISO 639 code, or None where that is unclear. `status` is ok,
    or else says why 0.5 only stands in for a score: too_short, unknown_language or no_encoder. `warnings` are sentences
    for the user, and in Python `signals` are the measurements behind the score.
    """

    p_machine: float
    verdict: str = "unsure"
    language: str | None = None
    status: str = "ok"
    words: int
    words_read: int
    disguised: bool = False
    warnings: tuple[str, ...] = ()
    signals: dict[str, float] = field(default_factory=dict, repr=False, compare=False)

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
class Provenance:
    """What is needed to repeat a finding. `model` is the model's checksum, and `date` the day of the finding.

    `text_sha256` is of the text in UTF-8. `file_sha256` is None for a text that was no file of its own.
    """

    date: str
    release: str
    model: str
    settings: dict[str, str | bool | float]
    text_sha256: str
    file_sha256: str | None = None


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """Every `start` and `end` indexes `text`, which is as the user gave it.

    `verdict` is machine (above `threshold`, set for 1% false positives), human or unsure. `contributions` are each
    signal's push in log-odds, positive towards machine; with `baseline` they add up to the log-odds of `p_machine`.
    `machine_share` is the share of the `words` that lie in machine passages. `unjudged_share` is the share of the
    document's sentences that were not judged, such as quotations and pictures; from 0.25 on, the verdict is not human.

    `verdict_fpr` and `passage_fpr` are the measured shares of human texts that got the verdict machine, and of human
    documents of this length that got a machine passage. They are None where the model has no such measurement.
    `worst_fpr` is `verdict_fpr` in the `worst_genre`.

    `status` is as in a `Score`. `notices` are cautions for every reader, and `technical_notes` are for specialists.
    """

    text: str
    method: str
    p_machine: float
    p_overall: float
    verdict: str
    status: str
    language: str | None
    threshold: float
    contributions: dict[str, float]
    spans: list[Span]
    tokens: list[Token]
    highlights: list[Highlight]
    disguises: list[tuple[int, int]]
    notices: list[str]
    technical_notes: list[str]
    words: int
    baseline: float
    passages: list[Passage]
    machine_share: float
    mixed: bool
    left_out: list[LeftOut]
    unjudged_share: float
    verdict_fpr: float | None
    passage_fpr: float | None
    worst_genre: str | None
    worst_fpr: float | None
    provenance: Provenance

    @property
    def p_human(self) -> float:
        return 1 - self.p_machine


def of_file(explanation: Explanation, sha256: str | None) -> Explanation:
    return replace(explanation, provenance=replace(explanation.provenance, file_sha256=sha256))


@dataclass(frozen=True, kw_only=True)
class Document:
    """A row of a scan, with the fields of its `Explanation`. The passages index `text`, which is the extracted text.

    A document that could not be judged has a `problem`, and no figures.
    """

    id: str | int | float
    verdict: str | None = None
    status: str | None = None
    p_machine: float | None = None
    machine_share: float | None = None
    unjudged_share: float | None = None
    mixed: bool | None = None
    words: int | None = None
    passages: list[Passage] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    problem: str | None = None
    provenance: Provenance | None = None
    text: str | None = field(default=None, repr=False)
