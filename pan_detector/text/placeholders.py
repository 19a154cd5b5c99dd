"""Paragraphs that stand, in a document's extracted text, for what it had that cannot be judged."""

import re

PATTERN = re.compile(r"\[(?:Hidden text: (?P<hidden>\d{1,9})|Picture: room for about (?P<picture>\d{1,9})) words?\]")


def _words(count: int) -> str:
    return f"{count} word{'s' * (count != 1)}"


def hidden(words: int) -> str:
    """For text that no reader sees, such as white text or a reviewer's comment."""
    return f"[Hidden text: {_words(words)}]"


def picture(words: int) -> str:
    """For a picture or a scanned page that may hold about this many words."""
    return f"[Picture: room for about {_words(words)}]"
