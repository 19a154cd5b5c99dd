"""TIRA's own tira-run, which here survives output that is not UTF-8.

If a container prints before tira-run attaches to it, podman 4 puts binary frame headers among the later lines.
"""

from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

from docker.models.containers import Container
from tira.tira_run import main

_attach = Container.attach


def _as_text(container: Container, **options: Any) -> Iterator[bytes]:
    return (chunk.decode(errors="replace").encode() for chunk in _attach(container, **options))


if __name__ == "__main__":
    with patch.object(Container, "attach", _as_text):
        main()
