"""From the publishers' files to one clean list of labelled texts."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from statistics import median

from ..system.progress import progress
from ..text.labelled import HUMAN, MACHINE, LabelledText
from ..text.language import language
from ..text.words import count_words, digest, first_words, opening_key
from . import biscope, detectgpt, ghostbuster, l2r, outfox, written
from .clean import copied_share, drop_opening, plain, shared_opening
from .counterpart import Counterpart
from .download import Pin
from .wider import human_sources, machine_sources, treebanks
from .wider.passages import passages
from .wider.work import Work

log = logging.getLogger(__name__)

# A text that two publishers share keeps the source given by the first of them.
READERS: dict[str, Callable[[Path], Iterator[Counterpart]]] = {
    "MarkGHX/BiScope": biscope.read,
    "lexu27/ghostboost": ghostbuster.read,
    "ryuryukke/OUTFOX": outfox.read,
    "baoguangsheng/fast-detect-gpt": detectgpt.read,
    "baoguangsheng/glimpse": detectgpt.read,
    "innerfirexy/EvoBench": detectgpt.read,
    "Jiaqi-Chen-00/ImBD": detectgpt.read,
    "ranhli/l2r_data": l2r.read,
}
WIDER_READERS: dict[str, Callable[[Path], Iterator[Work]]] = {
    "swombat/model-personality-corpus-v2": machine_sources.free_essays,
    "sam-paech/slop-score": machine_sources.slop_score,
    "xlr8harder/llm-compliance": machine_sources.speechmap,
    "ngocminhta/FAID": machine_sources.faid,
    "kobihackenburg/scaling-LLM-persuasion": machine_sources.persuasion,
    "dbamman/litbank": human_sources.novels,
    "nltk/nltk_data": human_sources.speeches,
    "amir-zeldes/gum": treebanks.gum,
    "UniversalDependencies/UD_English-EWT": treebanks.ewt,
    "abachaa/MedQuAD": human_sources.medquad,
    "UKPLab/f1000rd": human_sources.f1000,
    "allenai/scitldr": human_sources.scitldr,
    "philschatz/sociology-book": human_sources.textbook,
    "nishkalavallabhi/OneStopEnglishCorpus": human_sources.onestop,
    "python/peps": human_sources.peps,
}
_FEWEST_WORDS = 22
_MOST_COPIED = 0.5


def group(counterparts: Iterable[Counterpart]) -> dict[str, list[Counterpart]]:
    """Counterparts by topic: the opening of their human text."""
    key = cache(lambda human: opening_key(plain(human, is_machine=False)))
    topics = defaultdict(list)
    for counterpart in counterparts:
        topics[key(counterpart.human)].append(counterpart)
    return topics


def clean_topic(topic: str, counterparts: list[Counterpart]) -> list[LabelledText]:
    """One human text and its machine counterparts, all of one length; nothing if either side is unusable."""
    first = counterparts[0]
    human = plain(max((c.human for c in counterparts), key=len), is_machine=False, language=first.language)
    if first.language != "en" and language(human) == "en":
        return []
    machines: list[tuple[Counterpart, str]] = []
    openings = [0]
    for counterpart in counterparts:
        text = plain(counterpart.machine, is_machine=True, language=first.language)
        if counterpart.shares_opening:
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
        return LabelledText(name, text, label, first.source, own_topic, model, kind, first.genre, first.language)

    cut = [(c, first_words(text, length)) for (c, text), n in zip(machines, lengths, strict=True) if n > length]
    kept = [
        labelled(text, MACHINE, c.model, c.kind, c.shares_topic)
        for c, text in cut
        if copied_share(whole, text) <= _MOST_COPIED
    ]
    return [labelled(first_words(human, length), HUMAN, "human", "human"), *kept] if kept else []


def distinct(texts: Iterable[LabelledText]) -> list[LabelledText]:
    """The first of each repeated text."""
    seen: dict[str, LabelledText] = {}
    for text in texts:
        seen.setdefault(text.id, text)
    return list(seen.values())


def build(wanted: list[Pin], folder: Path) -> list[LabelledText]:
    """The corpus, from files that have been downloaded to `folder`."""
    roots = {pin.repository: folder / pin.root for pin in wanted}
    log.info("Grouping the texts by topic")
    topics = group(counterpart for name, read in READERS.items() if name in roots for counterpart in read(roots[name]))
    texts = []
    with progress("Cleaning topics", len(topics)) as advance:
        for topic, counterparts in topics.items():
            texts += clean_topic(topic, counterparts)
            advance(1)
    paired = {text.topic for text in texts}  # some of SciTLDR's abstracts are among these
    works = [work for name, read in WIDER_READERS.items() if name in roots for work in read(roots[name])]
    works += written.read()
    with progress("Cutting works into passages", len(works)) as advance:
        for work in works:
            texts += (text for text in passages(work) if text.label == MACHINE or opening_key(text.text) not in paired)
            advance(1)
    return distinct(texts)
