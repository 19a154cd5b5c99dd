"""Which features each method's head is made of."""

from collections.abc import Collection

from ..signals import signal_of
from .blend import Columns, FittedHead, fit_head
from .rows import Rows
from .trees import fit_trees

_LEARNED = ("probe/score", "ngrams/score", "exagpt/p_overall")


def _names(columns: Columns, signals: Collection[str], ending: str = "") -> list[str]:
    return [name for name in columns if signal_of(name) in signals and name.endswith(ending)]


def fit_fused(columns: Columns, rows: Rows, seed: int, settles: bool) -> FittedHead:
    """Trees on everything, blended with the parts that they would lean on too little.

    No weight is negative, and any part alone is one of the possible blends.
    """
    trees = fit_trees(columns, list(columns), _names(columns, ("probe", "ngrams", "exagpt")), rows, seed)
    directions = {name: 1 for name in _LEARNED if name in columns} | dict.fromkeys(_names(columns, ["binoculars"]), -1)
    return fit_head(columns, directions, rows, trees, settles=settles)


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
