"""All that a new learned signal takes: the share of a text's words that only machine texts had."""

import json
from dataclasses import dataclass

from pan_detector.signals.signal import Signal
from pan_detector.training.fitters import cross_fit


@dataclass(frozen=True)
class Toy(Signal):
    words: frozenset

    def of(self, excerpt):
        return {"share": sum(word in self.words for word in excerpt.text.split()) / excerpt.words}

    def save(self, folder):
        (folder / "toy.json").write_text(json.dumps(sorted(self.words)))

    @classmethod
    def load(cls, context):
        return cls(frozenset(json.loads(context.folder.read("toy.json"))))


def fit(rows, setup):
    def train(used):
        human, machine = ({w for e in rows.excerpts[used & (rows.y == y)] for w in e.text.split()} for y in (0, 1))
        return Toy(frozenset(machine - human))

    return cross_fit(rows, train)
