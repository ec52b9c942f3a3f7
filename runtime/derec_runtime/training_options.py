"""The options of every command that trains."""

from pathlib import Path
from typing import Annotated

import typer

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


def parse_settings(entries: list[str] | None) -> dict[str, str]:
    settings = {}
    for entry in entries or ():
        key, equals, value = entry.partition("=")
        if not equals:
            raise typer.BadParameter(f'"{entry}" is not KEY=VALUE', param_hint="--set")
        settings[key] = value
    return settings
