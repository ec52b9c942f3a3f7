"""How both commands talk to the user: results on stdout, everything else on stderr."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from .errors import Error


def new_app() -> typer.Typer:
    return typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


def run(app: typer.Typer, name: str, arguments: list[str] | None = None) -> None:
    """Exit with 0 when all is well, 1 on findings or bad input, and 2 on wrong usage."""
    try:
        app(arguments, prog_name=name)
    except Error as error:
        sys.exit(str(error))
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"{place}{error.strerror or error}")


def say(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def steps(title: str) -> Iterator[Callable[[str], None]]:
    """Show which step long work has reached: one live line on a terminal, else a line a step."""
    if not sys.stderr.isatty():
        yield lambda step: say(f"{title}: {step}")
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        line = progress.add_task(title)
        yield lambda step: progress.update(line, description=f"{title}: {step}", refresh=True)
