import json
import logging
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..detector import CASCADE
from ..errors import PanDetectorError
from ..files.problems import Problems, shown
from . import options as o

log = logging.getLogger(__name__)


def _row(name: str, found: dict[str, Any]) -> list[str]:
    share, low, high = (f"{found[key]:.1%}" if found["texts"] else "-" for key in ("share", "low", "high"))
    return [name, share, low, high, f"{found['texts']:,}", f"{sum(found['unjudged'].values()):,}"]


def share(
    inputs: o.Corpus,
    by: Annotated[str | None, Option(metavar="KEY", help="Also estimate for each value of this key.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of a table.")] = False,
    sample: Annotated[int, Option(min=0, metavar="N", help="The rows to draw from all the input; 0 for all.")] = 1000,
    seed: o.Seed = 0,
    model: o.Model = None,
    method: Annotated[str, Option(metavar="NAME", help="A method of the model.")] = "fast",
    text_key: o.TextKey = None,
    device: o.Device = "auto",
    precision: o.Precision = "auto",
    strict: o.Strict = False,
    ray: o.Ray = None,
) -> None:
    """Estimate what share of a corpus's texts a machine wrote, with a 95% interval."""
    from ..running import methods

    loaded = methods.calibrated(method, model, methods.Options(device, precision, ray=ray))
    if not loaded.histograms(None):
        remedy = "choose one method, such as fast" if method == CASCADE else "retrain the model with this release"
        raise PanDetectorError(f"share needs left-out scores, and the model has none for {method}; {remedy}")
    log.info("pan-detector: %s", loaded.description)

    from ..pan.layout import Keys
    from ..pan.rows import Rows
    from ..report.terminal import print_table
    from ..running.counting import cases_of, sample_of, tally
    from ..running.filtering import unjudged
    from ..running.shards import Shards
    from ..system.progress import progress

    problems, key = Problems(strict), by.strip().lower() if by else None

    def read(path: Path) -> Rows:
        rows = Rows(path, problems, Keys(text_key, others=[key] if key else []))
        if key and key not in rows.first_keys:
            raise PanDetectorError(f"{path}: --by {by}: no such key; it has {shown(sorted(rows.first_keys))}")
        return rows

    cases = cases_of(shards.files if (shards := Shards.find(inputs)) else inputs, read, problems)
    drawn = sample_of(cases, sample, seed) if sample else None
    loaded.warm_up()
    with progress("Scoring", len(drawn)) if drawn else nullcontext(lambda _: None) as advance:
        tallies = tally(drawn or cases, loaded, key, problems, advance)
    whole = tallies.pop(None).result(seed)
    said = f"{whole['texts']:,} texts were judged, and {unjudged(whole['unjudged'])}"
    if not whole["texts"]:
        raise PanDetectorError(said)
    groups = {str(name): tallies[name].result(seed) for name in sorted(tallies, key=str)}
    if as_json:
        print(json.dumps(whole | ({"by": groups} if key else {})))
    else:
        rows = [_row(*entry) for entry in [*groups.items(), ("all texts", whole)]]
        notes = [f"{said}.", "The true share lies between low and high with about 95% confidence."]
        print_table([by or "", "machine share", "low", "high", "texts", "not judged"], rows, notes=notes)
    o.finish(problems)
