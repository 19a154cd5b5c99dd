"""How spans are embedded, stored and searched."""

from pydantic import Field

from ..lm.spec import Checkpoint
from ..settings import Settings


class Encoder(Checkpoint):
    """A BERT model. Only its first `layer` blocks run."""

    layer: int = Field(2, ge=1)


class SpanSettings(Settings):
    """`max_spans` caps the datastore by sampling; None keeps every span that class balance allows."""

    max_length: int = Field(20, ge=1, le=255)
    neighbours: int = Field(10, ge=1)
    max_spans: int | None = Field(300_000, ge=100)
    dimensions: int = Field(192, ge=8, multiple_of=4)
    probes: int = Field(8, ge=1)
