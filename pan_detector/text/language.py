"""Which language a text is in."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

_SURE = 0.9


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def language(text: str) -> str | None:
    """An ISO 639-1 code, or None where the text does not settle it."""
    code, probability = _identifier().classify(text[:1000].lower())
    return str(code) if probability >= _SURE else None
