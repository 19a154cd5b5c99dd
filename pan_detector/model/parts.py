"""Sending each text to the part of the model for its language."""

import logging
import time
from collections.abc import Sequence
from functools import cache

from ..errors import PanDetectorError
from ..signals.excerpt import Excerpt
from .finding import Finding
from .model import Model

_RETRY_SECONDS = 300
_warn_once = cache(logging.getLogger(__name__).warning)


def is_ready(model: Model, part: Model, method: str) -> bool:
    """The networks for other languages are fetched only now, and may be out of reach. A damaged part is an error."""
    if part is model:
        return True
    if (attempt := (method, time.monotonic() // _RETRY_SECONDS)) not in part.fetched:
        part.signals_of([method])
        try:
            part.fetch([method])
            part.fetched[attempt] = True
        except PanDetectorError as error:
            _warn_once("%s", str(error))
            part.fetched[attempt] = False
    return part.fetched[attempt]


def judge(model: Model, wholes: Sequence[Excerpt], method: str, thorough: bool, fpr: float) -> list[Finding]:
    parts, found = [model.part(whole.language, method) for whole in wholes], dict[Excerpt, Finding]()
    for part in {id(own): own for own in parts}.values():
        own = [whole for whole, chosen in zip(wholes, parts, strict=True) if chosen is part]
        if is_ready(model, part, method):
            found |= dict(zip(own, part.judge(own, method, thorough, fpr), strict=True))
        else:
            found |= {whole: part.unread(whole, method, thorough, fpr, "no_encoder") for whole in own}
    return [found[whole] for whole in wholes]
