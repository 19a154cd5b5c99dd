"""The code that a plug-in's answers depend on. It is found in the source, since a function may import only when run."""

import ast
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

from ..files.checksums import sha256
from ..text.words import digest

_INSTALLED = {"site-packages", "dist-packages"}
_STANDARD = sysconfig.get_path("stdlib")


def _specs(name: str) -> Iterator[ModuleSpec]:
    """Of a module and the packages that hold it, as far as they exist. Nothing is imported."""
    top, *parts = name.split(".")
    if not top.isidentifier() or top == "__main__":
        return
    with suppress(ImportError, ValueError):
        spec = find_spec(top)
        while spec:
            yield spec
            if not parts or not (places := spec.submodule_search_locations):
                return
            # Under its full name, a package without __init__.py would look for its parent among the imported ones.
            package, spec = spec.name, PathFinder.find_spec(parts[0], list(places))
            if spec:
                spec.name = f"{package}.{parts.pop(0)}"


def _named(path: Path, package: str) -> Iterator[str]:
    """What a module may import. Any string may be a name for `import_module`."""
    with suppress(SyntaxError, ValueError):  # such a module cannot be run either
        for node in ast.walk(ast.parse(path.read_bytes())):
            with suppress(ImportError):
                if isinstance(node, ast.Import):
                    yield from (alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    module = resolve_name("." * node.level + (node.module or ""), package)
                    yield from (f"{module}.{alias.name}" for alias in node.names)
                elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield resolve_name(node.value, package)


def code_digest(module: str) -> str:
    """Changes with the module and all that it imports. An installed library counts by the date of its files."""
    stamps: dict[str, str] = {}
    names, own = {module}, module.partition(".")[0]
    while names:
        for spec in _specs(names.pop()):
            top, path = spec.name.partition(".")[0], Path(spec.origin or "")
            if spec.name in stamps or not path.is_file() or top == "pan_detector":
                continue
            if top != own and (path.is_relative_to(_STANDARD) or _INSTALLED & set(path.parts)):
                stamps[spec.name] = str(path.stat().st_mtime_ns)
            else:
                stamps[spec.name] = sha256(path)
                names.update(_named(path, spec.parent or ""))
    return digest(repr(sorted(stamps.items())))
