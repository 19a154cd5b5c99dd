"""ExaGPT's experiments on OUTFOX's essays: the valid split is the datastore, and test is halved."""

import resource
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from pan_detector.corpora.download import pins
from pan_detector.exagpt.build import build
from pan_detector.exagpt.datastore import Datastore, Matches, StoredText
from pan_detector.exagpt.ids import unpack
from pan_detector.exagpt.settings import SpanSettings
from pan_detector.exagpt.units import BertTokens
from pan_detector.exagpt.vectors import Projection, principal_components, rotation
from pan_detector.files.unpickle import load_plain
from pan_detector.networks.hardware import Hardware
from pan_detector.networks.spec import Encoder
from pan_detector.networks.trace import Window
from pan_detector.pan.analysis import threshold_at
from pan_detector.pan.measures import roc_auc
from pan_detector.text.normalise import normalise
from pan_detector.text.vocabulary import vocabulary
from pan_detector.training.fitters.exagpt import ALPHAS, _sampled_means

from .common import percent, table

FULL = SpanSettings(max_spans=None, probes=8, candidates=100, rerank=True)
GENERATORS = {"GPT-3.5": "chatgpt", "davinci-003": "text_davinci_003", "Flan-T5": "flan_t5_xxl"}


class Experiment:
    def __init__(self, downloads: Path, pairs: int) -> None:
        self.root = downloads / pins()["ryuryukke/OUTFOX"].root / "data"
        self.units, self.pairs = BertTokens(Encoder(name="google-bert/bert-base-uncased"), Hardware.choose()), pairs
        self.words = vocabulary(self.units.tokenizer().vocabulary())
        self.humans = self.texts("common/test/test_humans", tested=True)
        stored = self.texts("common/valid/valid_humans")
        sample = [*stored[:100], *self.texts("chatgpt/valid/valid_lms")[:100]]
        embedded = [self.units.vectors(Window(text)) for text in sample]
        spans = _sampled_means(embedded, FULL.max_length, np.random.default_rng(0))
        axes = principal_components(spans - spans.mean(0), FULL.dimensions).astype(np.float32)
        self.projection = Projection(spans.mean(0), axes @ rotation(FULL.dimensions, 0))
        self.stored_humans = list(map(self.tokens, stored))

    def texts(self, name: str, tested: bool = False) -> list[str]:
        """Of a tested file: `pairs` texts of its first half, for validation, then as many of its second."""
        found = load_plain(self.root / f"{name}.pkl")
        chosen = [*found[: self.pairs], *found[250 : 250 + self.pairs]] if tested else found
        return [normalise(text, self.words).text for text in chosen]

    def tokens(self, text: str) -> np.ndarray:
        return self.projection(self.units.vectors(Window(text)))

    def store(self, machines: Sequence[np.ndarray]) -> Datastore:
        tokens = [*self.stored_humans[: len(machines)], *machines]
        texts = [StoredText("", i // len(machines), "", "", None) for i in range(len(tokens))]
        return build(texts, [""] * len(texts), tokens, self.projection, FULL, 0)

    def p_overall(self, store: Datastore, texts: Sequence[str]) -> np.ndarray:
        """[texts, alphas], from one search of each text."""
        return np.array([list(map(store.match(self.tokens(text)).p_overall, ALPHAS)) for text in texts])

    def aurocs(self, humans: np.ndarray, machines: np.ndarray) -> list[float]:
        y = np.repeat([0, 1], [len(humans), len(machines)])
        return [roc_auc(y, column) or 0.0 for column in np.vstack([humans, machines]).T]

    def judged(self, humans: np.ndarray, machines: np.ndarray, tested: np.ndarray | None = None) -> list[object]:
        """α and the threshold for 1% false positives come from validation; AUROC and accuracy from the test half."""
        n = self.pairs
        tested = machines[n:] if tested is None else tested
        best = int(np.argmax(self.aurocs(humans[:n], machines[:n])))
        threshold = threshold_at(humans[:n, best], 0.01)
        accuracy = np.mean([*(humans[n:, best] <= threshold), *(tested[:, best] > threshold)])
        return [str(ALPHAS[best]), self.aurocs(humans[n:], tested)[best], percent(accuracy)]


def against_exact(e: Experiment, store: Datastore, texts: Sequence[str]) -> None:
    assert store.tokens is not None and store.index is not None
    token_bytes, code_bytes = store.tokens.sums.nbytes + store.tokens.scales.nbytes, store.index.ntotal * 56
    ways = {
        "exact": (replace(store, index=None), token_bytes),
        "compressed, re-ranked": (store, token_bytes + code_bytes),
        "compressed": (replace(store, tokens=None), code_bytes),
    }
    rows = []
    exact: tuple[list[Matches], np.ndarray] | None = None
    for name, (own, size) in ways.items():
        started = time.monotonic()
        matches = [own.match(e.tokens(text)) for text in texts]
        p_overall = np.array([m.p_overall(0.5) for m in matches])
        seconds = (time.monotonic() - started) / len(texts)
        exact = exact or (matches, p_overall)
        wanted, found = (np.vstack([m.ids for m in some]) for some in (exact[0], matches))
        same = [
            (a[:, :, None] == b[:, None]).any(2).mean()
            for a, b in ((wanted, found), (unpack(wanted)[0], unpack(found)[0]))
        ]
        rows.append([name, f"{size / 1e9:.2f}", f"{seconds:.2f}", *same, np.abs(p_overall - exact[1]).mean()])
    table(["search", "GB", "seconds a text", "recall@10", "of passages", "mean change in P_overall"], rows)


def sweeps(e: Experiment, store: Datastore, stored: list[np.ndarray], machines: list[str], exact: int) -> None:
    against_exact(e, store, [*e.humans[: exact // 2], *machines[: exact // 2]])
    rows = []
    for pairs in (None, 200, 50):
        any_ten = replace(store, settings=FULL.model_copy(update={"one_per_passage": False}))
        own, name = (e.store(stored[:pairs]), f"{pairs} pairs") if pairs else (any_ten, "500 pairs, any ten spans")
        rows.append([name, *e.judged(e.p_overall(own, e.humans), e.p_overall(own, machines))])
    table(["GPT-3.5 datastore", "α", "AUROC", "accuracy"], rows)


def main(downloads: Path, pairs: int = 250, exact: int = 40) -> None:
    """DOWNLOADS is the folder of that name that `pan-detector corpus` wrote."""
    e = Experiment(downloads, pairs)
    for name, folder in GENERATORS.items():
        stored = list(map(e.tokens, e.texts(f"{folder}/valid/valid_lms")))
        store, tested = e.store(stored), e.texts(f"{folder}/test/test_lms", tested=True)
        humans, machines = e.p_overall(store, e.humans), e.p_overall(store, tested)
        dipper = e.p_overall(store, e.texts(f"dipper/{folder}/test_attacks", tested=True)[pairs:])
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
        print(f"{name}: {store.counts.sum()} spans; {memory:.1f} GB at most so far\n")
        row = [name, *e.judged(humans, machines), *e.judged(humans, machines, dipper)[1:]]
        table(["generator", "α", "AUROC", "accuracy", "AUROC under DIPPER", "accuracy"], [row])
        table(["α", *map(str, ALPHAS)], [[name, *e.aurocs(humans[pairs:], machines[pairs:])]])
        if name == "GPT-3.5":
            sweeps(e, store, stored, tested, exact)
        del store


if __name__ == "__main__":
    typer.run(main)
