"""`derec diff`: what changed between two schemas, and whom it hurts."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from derec_runtime.commands import options

from ..changes import Change, Hurt, compare
from ..findings import counted, printable
from ..language import load_schema

CONSEQUENCES = {
    Hurt.ANNOTATIONS: "existing annotations may become invalid",
    Hurt.API: "the generated API changes",
    Hurt.MODELS: "models need retraining",
}


def command(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The schema as it was.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The schema as it is now.")],
    fail_on: Annotated[
        list[Hurt] | None,
        typer.Option(help="Count only this as breaking; may be repeated. By default, all three."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Say what changed between two schemas and whom it hurts. Exit with 1 if it breaks any."""
    changes = compare(load_schema(old), load_schema(new))
    breaking = any(hurt in (fail_on or CONSEQUENCES) for one in changes for hurt in one.hurts)
    if as_json:
        print(json.dumps({"breaking": breaking, "changes": list(map(asdict, changes))}, indent=2))
    else:
        print("\n".join(map(printable, as_text(changes))))
    raise typer.Exit(int(breaking))


def as_text(changes: list[Change]) -> list[str]:
    if not changes:
        return ["no changes"]
    lines = [
        f"{one.subject}: {one.text}" + (f"  [{', '.join(one.hurts)}]" if one.hurts else "")
        for one in changes
    ]
    summary = [
        f"{hurt}: {consequence} ({counted(number, 'change')})"
        for hurt, consequence in CONSEQUENCES.items()
        if (number := sum(hurt in one.hurts for one in changes))
    ]
    return [*lines, "", *(summary or ["nothing breaks"])]
