"""How much of what a reader sees was not judged, and how much that no reader sees was there."""

from collections import Counter
from collections.abc import Iterator

from .hidden import words_in
from .layout import Reason, words_in_sentences
from .normalise import MUCH_UNJUDGED
from .words import count_words

# Where sentences can stand that are the document's own. Those of a title page or a reference list are not.
_PLACES = {
    Reason.QUOTATION: "in quotations or indented blocks",
    Reason.CODE: "set as code",
    Reason.PICTURE: "in pictures or scanned pages, which are not read",
    Reason.COLUMNS: "in a table's columns that run on side by side",
    Reason.HEADING: "in headings",
    Reason.CAPTION: "in captions",
    Reason.FRONT_MATTER: "in the front matter",
    Reason.FOOTER: "in headers and footers",
}


class Unjudged(Counter[Reason]):
    """Words, by the reason why they were left out."""

    def add(self, part: str, reason: Reason) -> None:
        if reason in (Reason.HIDDEN, Reason.PICTURE):
            self[reason] += words_in(part)
        elif reason is Reason.COLUMNS:
            self[reason] += sum(word[0].isalpha() for word in part.split())
        elif reason in _PLACES:
            self[reason] += words_in_sentences(part, reason)

    def share(self, prose: str) -> float:
        words = self.total() - self[Reason.HIDDEN]
        return words / (words + count_words(prose)) if words else 0.0

    def notices(self, share: float) -> Iterator[str]:
        if share >= MUCH_UNJUDGED:
            places = [
                f"{words:,} words {_PLACES[why]}" for why, words in self.most_common() if words and why in _PLACES
            ]
            yield f"{share:.0%} of this text was not judged: about {'; '.join(places)}."
        if words := self[Reason.HIDDEN]:
            yield (
                f"The text holds {words:,} word{'s' * (words != 1)} that no reader sees, such as comments or white "
                "text. Hidden text is not judged."
            )
