"""From a paired source's works to human and machine texts that are alike in topic and length."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from statistics import median

from ..text.labelled import HUMAN, MACHINE, LabelledText
from ..text.language import language
from ..text.words import count_words, digest, first_words, opening_key
from .clean import copied_share, drop_opening, plain, shared_opening
from .works import Work

_FEWEST_WORDS = 22
_MOST_COPIED = 0.5


def paired_texts(counterparts: Iterable[Work]) -> Iterator[LabelledText]:
    """Publishers share human texts, cut at different lengths, so a topic is the opening of one."""
    key = cache(lambda human: opening_key(plain(human, is_machine=False)))
    topics = defaultdict(list)
    for counterpart in counterparts:
        topics[key(counterpart.original)].append(counterpart)
    for topic, own in topics.items():
        yield from _clean_topic(topic, own)


def _clean_topic(topic: str, counterparts: list[Work]) -> list[LabelledText]:
    """One human text and its machine counterparts, all of one length; nothing if either side is unusable."""
    first = counterparts[0]
    human = plain(max((c.original for c in counterparts), key=len), is_machine=False, language=first.language)
    if first.language != "en" and language(human) == "en":
        return []
    machines: list[tuple[Work, str]] = []
    openings = [0]
    for counterpart in counterparts:
        text = plain(counterpart.text, is_machine=True, language=first.language)
        if counterpart.row.shares_opening:
            in_human, in_machine = shared_opening(human, text)
            openings.append(in_human)
            text = drop_opening(text, in_machine)
        if count_words(text) >= _FEWEST_WORDS:
            machines.append((counterpart, text))
    whole, human = human, drop_opening(human, max(openings))
    if not machines or count_words(human) < _FEWEST_WORDS:
        return []

    # The shortest text sets the length, stubs apart. Two words less, so that it too stops in mid-sentence.
    lengths = [count_words(text) for _, text in machines]
    usual = min(count_words(human), median(lengths))
    length = min(count_words(human), *(n for n in lengths if n >= 0.6 * usual)) - 2

    def labelled(text: str, label: int, model: str, kind: str, shares_topic: bool = True) -> LabelledText:
        name = digest(text)
        own_topic = topic if shares_topic else name
        return LabelledText(name, text, label, first.row.name, own_topic, model, kind, first.row.genre, first.language)

    cut = [(c, first_words(text, length)) for (c, text), n in zip(machines, lengths, strict=True) if n > length]
    kept = [
        labelled(text, MACHINE, c.model, c.kind, c.row.shares_topic)
        for c, text in cut
        if copied_share(whole, text) <= _MOST_COPIED
    ]
    return [labelled(first_words(human, length), HUMAN, "human", "human"), *kept] if kept else []
