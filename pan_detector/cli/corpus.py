import logging
from collections import Counter
from dataclasses import asdict
from typing import Annotated

from typer import Option

from . import options as o

log = logging.getLogger(__name__)


def corpus(
    outdir: o.OutDir,
    mirror: Annotated[
        str | None, Option(metavar="DIR|URL", help="A copy of the publishers' files, as OWNER/REPO/COMMIT/PATH.")
    ] = None,
    language: Annotated[
        list[str] | None,
        Option(metavar="CODE", help="Take only this language, such as en or de. Repeat the option for several."),
    ] = None,
) -> None:
    """Download, check and clean the open training corpus (533 MB) into OUTDIR/corpus.jsonl."""
    from ..corpora.build import build
    from ..corpora.local import remember
    from ..corpora.sources import credit_lines, names
    from ..files.writing import locked, write_jsonl
    from ..report.terminal import print_table
    from ..system.threads import threads
    from ..text.labelled import HUMAN, MACHINE

    path = outdir / "corpus.jsonl"
    with locked(outdir / ".corpus.lock", outdir):
        texts = build(names(), outdir / "downloads", mirror, threads(), language or ())
        write_jsonl(path, map(asdict, texts))
        write_jsonl(outdir / "credits.jsonl", credit_lines({text.source for text in texts}))
    remember(path)
    counts = Counter((text.source, text.label) for text in texts)
    genres = {text.source: text.genre for text in texts}
    rows = [[s, str(counts[s, HUMAN]), str(counts[s, MACHINE]), genres[s]] for s in sorted(genres)]
    print_table(["source", "human", "machine", "genre"], rows)
    log.info("Wrote %d texts to %s", len(texts), path)
