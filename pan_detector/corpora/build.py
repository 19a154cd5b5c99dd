"""From the publishers' files to one clean list of labelled texts."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from joblib import Parallel, delayed

from ..errors import PanDetectorError
from ..system.progress import progress
from ..text.labelled import LabelledText
from .download import download
from .paired import paired_texts
from .passages import passages
from .sources import corpus_languages, names, quotable, rows
from .works import needed, works, written


def files(sources: Iterable[str], languages: Collection[str] = ()) -> dict[str, str]:
    """The SHA-256 of each file that these sources are made from, by OWNER/REPO/COMMIT/PATH."""
    own = (found for source in sources for found in rows(source))
    return {f"{pin.root}/{path}": pin.sha256[path] for pin, row in own for path in needed(row, pin, languages)}


def source_texts(source: str, folder: Path, languages: Collection[str] = ()) -> list[LabelledText]:
    own = rows(source)
    found = (
        [work for pin, row in own for work in works(row, pin, folder, languages)] if own else written(source, languages)
    )
    texts = paired_texts(found) if own and own[0][1].original else (text for work in found for text in passages(work))
    is_quotable = source in quotable()
    return [replace(text, quotable=is_quotable) for text in texts]


def build(
    sources: Collection[str], folder: Path, mirror: str | None = None, workers: int = 1, languages: Collection[str] = ()
) -> list[LabelledText]:
    """The texts of these sources, each once, after fetching the files that they need into `folder`.

    No source depends on another, so its texts are the same as in the whole corpus. With no `languages`, all are built.
    """
    if unknown := set(sources) - set(names()):
        raise PanDetectorError(f"the corpus has no source named {min(unknown)!r}")
    if unknown := set(languages) - set(corpus_languages()):
        raise PanDetectorError(f"the corpus has no language {min(unknown)!r}; it has {', '.join(corpus_languages())}")
    download(files(sources, languages), mirror, folder)
    # Sources differ a thousandfold in size, so progress is counted in megabytes.
    sizes = {
        name: sum((folder / file).stat().st_size for file in files([name], languages))
        for name in names()
        if name in sources
    }
    steps = [size // 10**6 + 1 for size in sizes.values()]
    jobs = (delayed(source_texts)(name, folder, languages) for name in sizes)
    cleaned = Parallel(workers, batch_size=1, return_as="generator")(jobs)
    distinct: dict[str, LabelledText] = {}
    with progress("Cleaning", sum(steps)) as advance:
        for texts, step in zip(cleaned, steps, strict=True):
            for text in texts:
                distinct.setdefault(text.id, text)
            advance(step)
    return list(distinct.values())
