"""The options of every command that trains."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ..errors import Error
from ..terminal import say

Dev = Annotated[
    Path | None,
    typer.Option("--dev", help="Tune on these annotated documents, and not on held-out ones."),
]
Seed = Annotated[
    int, typer.Option("--seed", min=0, max=2**31, help="The same seed gives the same model.")
]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A setting of the backend. Repeatable."),
]
StartFrom = Annotated[
    Path | None,
    typer.Option("--start-from", help="A neural model, of any schema, to start training from."),
]
Resume = Annotated[bool, typer.Option("--resume", help="Go on with an interrupted training run.")]
Teacher = Annotated[
    str | None,
    typer.Option("--teacher", help="A model or an extractor package that labels --unlabelled."),
]
Unlabelled = Annotated[
    Path | None, typer.Option("--unlabelled", help="Texts for the teacher to label.")
]


@contextmanager
def checkpoint_beside(output: Path, resume: bool) -> Iterator[Path]:
    """The file in which training saves its progress. It goes once the block has ended well."""
    path = output.resolve().with_name(f"{output.resolve().name}.checkpoint")
    if path.exists() and not resume:
        raise Error(f"{path}: an interrupted run is saved here; use --resume, or delete the file")
    try:
        yield path
    except KeyboardInterrupt:
        if path.exists():
            say("Interrupted. Run the same command with --resume to go on.")
        raise
    path.unlink(missing_ok=True)


def parse_settings(entries: list[str] | None) -> dict[str, str]:
    settings = {}
    for entry in entries or ():
        key, equals, value = entry.partition("=")
        if not equals:
            raise typer.BadParameter(f'"{entry}" is not KEY=VALUE', param_hint="--set")
        settings[key] = value
    return settings
