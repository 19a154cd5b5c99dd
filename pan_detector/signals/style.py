"""aida's style features: part-of-speech shares, word count and sentence length, by NLTK."""

from collections import Counter
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from nltk.tag.perceptron import PerceptronTagger
from nltk.tokenize import NLTKWordTokenizer

from ..files.unpickle import load_plain
from ..text.words import SENTENCE_BREAK, count_words
from .excerpt import Excerpt
from .signal import Features, Signal

# Penn Treebank tags, by their first letters.
_CLASSES = {
    "VB": "verbs",
    "NN": "nouns",
    "JJ": "adjectives",
    "RB": "adverbs",
    "PR": "pronouns",
    "IN": "prepositions",
    "CC": "conjunctions",
    "DT": "determiners",
    "UH": "interjections",
    "RP": "particles",
    "CD": "numbers",
}


@cache
def _tagger() -> PerceptronTagger:
    """So that nothing calls nltk.download, the weights are textblob-aptagger's, though that no longer imports."""
    file = distribution("textblob-aptagger").locate_file("textblob_aptagger/trontagger-0.1.0.pickle")
    tagger = PerceptronTagger(load=False)
    tagger.model.weights, tagger.tagdict, tagger.classes = load_plain(Path(str(file)))
    tagger.model.classes = tagger.classes
    return tagger


class Style(Signal):
    def of(self, excerpt: Excerpt) -> Features:
        tokenizer, tagger = NLTKWordTokenizer(), _tagger()
        sentences = SENTENCE_BREAK.split(excerpt.text)
        tags = [tag for sentence in sentences for _, tag in tagger.tag(tokenizer.tokenize(sentence))]
        counts = Counter(_CLASSES.get(tag[:2], "other") for tag in tags)
        words = count_words(excerpt.text)
        shares = {name: counts[name] / max(len(tags), 1) for name in (*_CLASSES.values(), "other")}
        return {**shares, "words": words, "sentence_length": words / len(sentences)}
