"""Long texts of which a machine wrote a part, with and without the scout. They are spliced from the test sets."""

from pathlib import Path
from random import Random

import numpy as np
import typer

from pan_detector.model import folder
from pan_detector.networks.hardware import Hardware
from pan_detector.system import runtime
from pan_detector.text.labelled import HUMAN, MACHINE
from pan_detector.text.words import first_words

from .common import percent, read_sets, table, texts_of

SETS, WORDS = ("news", "essays", "abstracts", "recent"), 900


def spliced(human: list[str], machine: list[str], share: float, rng: Random) -> str:
    """The machine's words lie in one run, anywhere in the text."""
    host = first_words(" ".join(rng.sample(human, 15)), round(WORDS * (1 - share))).split(". ")
    host.insert(rng.randint(0, len(host)), first_words(" ".join(rng.sample(machine, 15)), round(WORDS * share)))
    return ". ".join(filter(None, host))


def main(texts: int = 15, cache: Path | None = None) -> None:
    """So many --texts for each set and share."""
    runtime.prepare()
    model, rng, rows = folder.load(folder.locate(None), ["fused", "fast"], Hardware(), cache), Random(0), []
    pools, heads = (
        [(texts_of(own, HUMAN), texts_of(own, MACHINE)) for own in read_sets(SETS).values()],
        model.manifest.heads,
    )
    for share in (0, 1 / 2, 2 / 3):
        wholes = [model.excerpt(spliced(*pool, share, rng)) for pool in pools for _ in range(texts)]
        for method in ("fused", "fast"):
            rows.append([percent(share), method])
            for has_scout in (False, True):
                heads[method] = heads[method].model_copy(update={"has_scout": has_scout})
                p = np.array([found.p_machine for found in model.judge(wholes, method)])
                rows[-1] += [percent((p > 0.5).mean()), f"{p.mean():.3f}"]
    table(["machine's share", "method", "above 0.5", "mean", "with the scout", "mean"], rows)


if __name__ == "__main__":
    typer.run(main)
