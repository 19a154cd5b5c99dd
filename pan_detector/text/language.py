"""Which language a text is in."""

import io
import lzma
from functools import cache

import numpy as np
from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

_SURE = 0.9


@cache
def _identifier() -> LanguageIdentifier:
    """Unpacked in memory: py3langid's own loader needs a 68 MB temporary file, which a read-only container lacks."""
    model = np.load(io.BytesIO(lzma.decompress((MODEL_DIR / MODEL_FILE).read_bytes())))
    tables = model["ptc"], model["pc"], model["classes"].tolist(), model["nextmove"].data, model["out_feat"].tolist()
    return LanguageIdentifier(*tables, norm_probs=True, tk_row=model["nextmove_row"].data)


def language(text: str) -> str | None:
    """An ISO 639-1 code, or None where the text does not settle it."""
    code, probability = _identifier().classify(text[:1000].lower())
    return str(code) if probability >= _SURE else None
