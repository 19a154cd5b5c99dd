"""Which features each method's head is made of."""

from collections.abc import Collection

from ..signals import signal_of
from .blend import Columns, FittedHead, fit_head
from .rows import Rows
from .trees import fit_trees

_LEARNED = ("probe/score", "ngrams/score", "exagpt/p_overall")


def _names(columns: Columns, signals: Collection[str], ending: str = "") -> list[str]:
    return [name for name in columns if signal_of(name) in signals and name.endswith(ending)]


def fit_fused(columns: Columns, rows: Rows, seed: int, human_odds: float, settles: bool) -> FittedHead:
    """XGBoost on the token, style and span features, blended with the parts that it would use too little.

    No weight is negative, and any part alone is one of the possible blends. The probe and the n-grams stay out of the
    trees, which would learn the level that each has in the training sources.
    """
    features = [name for name in columns if signal_of(name) not in ("probe", "ngrams")]
    trees = fit_trees(columns, features, _names(columns, ["exagpt"]), rows, seed) if features else None
    directions = {name: 1 for name in _LEARNED if name in columns} | dict.fromkeys(_names(columns, ["binoculars"]), -1)
    return fit_head(columns, directions, rows, trees, human_odds=human_odds, settles=settles)


def fit_parts(columns: Columns, rows: Rows, seed: int) -> dict[str, FittedHead]:
    """The published systems that the signals add up to, each alone."""
    heads = {}
    if _names(columns, ["gap"]) and _names(columns, ["style"]):
        heads["aida"] = fit_head(
            columns, {}, rows, fit_trees(columns, _names(columns, ("gap", "style")), (), rows, seed)
        )
    for method, ending, direction in (
        ("exagpt", "p_overall", 1),
        ("binoculars", "", -1),
        ("fast-detectgpt", "curvature", 1),
    ):
        if names := _names(columns, [method], ending):
            heads[method] = fit_head(columns, dict.fromkeys(names, direction), rows)
    return heads
