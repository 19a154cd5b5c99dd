"""The default method's time for a text in each language, once its networks are loaded."""

import time

import typer

from pan_detector import Detector
from pan_detector.corpora.works import written
from pan_detector.text.words import count_words, first_words

from .common import table


def main(texts: int = 30, words: int = 130, precision: str = "auto") -> None:
    """The texts are the project's own news, joined and cut to one length."""
    detector, rows = Detector.load(precision=precision), []
    for code in ("en", "de", "es", "fr", "pt", "ru", "zh", "ja", "ko"):
        news = [work.text for work in written("written-news", [code])]
        first, *own = (first_words(" ".join(news[i : i + 3]), words) for i in range(texts + 1))
        detector.score([first])
        started = time.monotonic()
        detector.score(own)
        rows.append([code, sum(map(count_words, own)) // texts, f"{(time.monotonic() - started) / texts:.3f}"])
    table(["language", "words", "seconds for a text"], rows)


if __name__ == "__main__":
    typer.run(main)
