"""A LaTeX file with the files that it includes. Its commands stay, since `text.latex` takes them out of any text."""

import re

from ..files.source import Source
from ..text import placeholders
from .flow import Tally
from .limits import Unreadable
from .linked import Linked

_REFERENCE = re.compile(
    r"\\[\\%]|%.*|\\verb\*?([^a-z\s]).*?\1|\\begin\{([vV]erbatim|lstlisting|minted|comment)\}(?s:.*?)\\end\{\2\}"
    r"|\\(?P<command>input|include|subfile|includegraphics)(?:\[[^\[\]]*\])?\s*\{(?P<name>[^{}#\\]*)\}"
)
_DEEPEST = 15  # files within each other, as in TeX


def read(source: str, tally: Tally, linked: Linked, depth: int = 0) -> str:
    """What the preamble includes holds no sentences, so it is not read."""
    tally.count(source)
    body = source.find("\\begin{document}")

    def included(found: re.Match[str]) -> str:
        if not (name := (found["name"] or "").strip()):
            return found[0]
        if found["command"] == "includegraphics":
            words = tally.words_in(next(filter(None, (linked(name + end) for end in ("", ".png", ".jpg"))), b""))
            return found[0] + f"\n\n{placeholders.picture(words)}\n\n" * bool(words)
        name = name if "." in name.rpartition("/")[2] else f"{name}.tex"
        if found.start() < body or not name.endswith(".tex"):
            return found[0]
        if depth == _DEEPEST:
            raise Unreadable(f"{name} includes itself")
        if not (data := linked(name)):
            raise Unreadable(f"it includes {name}, which is empty or not in its folder; add that, or give the PDF")
        return read(Source.of(data, name).text(), tally, linked, depth + 1) + "\n"

    return _REFERENCE.sub(included, source)
