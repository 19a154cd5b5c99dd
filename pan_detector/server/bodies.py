"""What the API takes and gives."""

from dataclasses import fields
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, create_model

from ..results import Comparison, Explanation, Score
from ..text.words import without_surrogates

MOST_TEXTS = 1000
Text = Annotated[str, AfterValidator(without_surrogates)]


class _Request(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class ScoreRequest(_Request):
    texts: list[Text] = Field(max_length=MOST_TEXTS)


class CompareRequest(_Request):
    text1: Text
    text2: Text
    combine: Literal["difference", "odds"] = "difference"


class ExplainRequest(_Request):
    text: Text
    ranks: bool = Field(True, description="False leaves out `tokens`, which cost a pass over the whole text.")


def _answer(result: Any, **more: Any) -> Any:
    """The fields of a Python result, and `more` for its properties. A score's signals are left out."""
    own: dict[str, Any] = {field.name: field.type for field in fields(result) if field.name != "signals"}
    return create_model(result.__name__, __doc__=result.__doc__, **own | more)


ScoreAnswer = _answer(Score, p_human=float)
ScoresAnswer = create_model("Scores", scores=list[ScoreAnswer])  # type: ignore[valid-type]
CompareAnswer = _answer(Comparison, p_text1_human=float, score1=ScoreAnswer, score2=ScoreAnswer)
ExplainAnswer = _answer(Explanation, p_human=float)


class Health(BaseModel):
    status: str
    version: str
    requests: int = Field(description="The number that are waiting or running.")


class Problem(BaseModel):
    detail: str
