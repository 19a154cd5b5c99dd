"""The pan-detector command. Each subcommand imports what it needs only when it runs."""

import atexit
import gc
import logging
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from .. import __version__
from ..errors import PanDetectorError
from ..report.terminal import safe
from . import (
    corpus,
    demo,
    evaluate,
    explain,
    extend,
    filter,
    pairs,
    predict,
    robustness,
    scan,
    serve,
    share,
    tira,
    train,
    variants,
)

log = logging.getLogger("pan_detector")


class _Command(TyperCommand):
    """Refuses two slips that the parser lets pass."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        values, _, given = self.make_parser(ctx).parse_args(list(args))
        for name in "method", "model":  # `robustness` takes several, and elsewhere only the last would count
            if sum(param.name == name and not param.multiple for param in given) > 1:
                raise PanDetectorError(f"{self.name} takes one --{name}; to compare several, use `robustness`")
        if "-" in map(values.get, ("outdir", "out", "html", "cache")):
            raise PanDetectorError("- stands for piped input only; name a place on disk to write to")
        return super().parse_args(ctx, args)


app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    predict.predict,
    evaluate.evaluate,
    explain.explain,
    scan.scan,
    filter.filter,
    share.share,
    serve.serve,
    demo.demo,
    corpus.corpus,
    train.train,
    extend.extend,
    pairs.pairs,
    variants.variants,
    robustness.robustness,
):
    app.command(cls=_Command)(command)
for info in tira.app.registered_commands:
    info.cls = _Command
app.add_typer(tira.app, name="tira")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"pan-detector {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Tell LLM-written text from human text, and show the evidence.

    Exit status: 0 done; 2 nothing could be done; 3 done, but some input lines or files were unusable.
    """


class _Lines(logging.Handler):
    """One safe line for each message, to whatever standard error is at the time: a progress bar replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        print(prefix + safe(record.getMessage()), file=sys.stderr, flush=True)


def main(arguments: Sequence[str] | None = None) -> None:
    if arguments is None:  # the process is ours: collecting among the libraries' objects costs seconds at start and end
        gc.set_threshold(20_000)
        atexit.register(gc.freeze)
    log.handlers, log.propagate = [_Lines()], False
    log.setLevel(logging.INFO)
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")  # a legacy code page must not end the run
    try:
        app(arguments, prog_name="pan-detector")
    except PanDetectorError as error:
        log.error("%s", error)
        sys.exit(2)
    except OSError as error:
        log.error("%s", f"{error.filename}: {error.strerror}" if error.filename else error)
        sys.exit(2)
