"""`derec lint`: every finding in some schemas, for people or for CI."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from derec_runtime.terminal import say

from ..findings import Format, counted, exit_status, render, tally
from ..language.analysis import analyse
from ..language.grammar import ROOT
from ..language.syntax import MAX_BYTES


def command(
    schemas: Annotated[
        list[Path],
        typer.Argument(metavar="SCHEMA...", help="Schemas, or folders to search for them."),
    ],
    format: Annotated[Format, typer.Option(help="How to print the findings.")] = Format.TEXT,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 on warnings too.")] = False,
    only_schemas: Annotated[
        bool, typer.Option("--only-schemas", help="Pass over named files that are other XML.")
    ] = False,
) -> None:
    """Check schemas, and report every fault with its place."""
    paths: list[Path] = []
    failed = False
    for named in schemas:
        if not named.is_dir():
            paths += [named] if not only_schemas or is_schema(named) else []
        elif found := list(filter(is_schema, xml_files(named))):
            paths += found
        else:
            say(f"{named}: there is no schema in this folder (an .xml file with <{ROOT}>)")
            failed = True
    findings, checked = [], 0
    for path in dict.fromkeys(paths):
        try:
            findings += analyse(path)[0]
            checked += 1
        except OSError as error:
            say(f"{path}: {error.strerror}")
            failed = True
    if output := render(findings, format):
        print(output, flush=True)
    say(f"{counted(checked, 'schema')} checked: {tally(findings)}")
    raise typer.Exit(int(failed) or exit_status(findings, strict))


def xml_files(folder: Path) -> Iterator[Path]:
    """In a fixed order, and without hidden folders and virtual environments."""
    for parent, folders, files in os.walk(folder):
        passed_over = "pyvenv.cfg" in files
        folders[:] = sorted(name for name in folders if name[0] != "." and not passed_over)
        paths = [Path(parent, name) for name in sorted(files) if name.lower().endswith(".xml")]
        yield from filter(Path.is_file, paths)


def is_schema(path: Path) -> bool:
    """A schema is known by its root tag, so that one that is not well-formed is still linted."""
    if path.name == "schema.xml" and (path.parent / "_runtime").is_dir():
        return False  # a generated package's copy, which lies apart from its gazetteers
    try:
        with path.open("rb") as file:
            start = file.read(MAX_BYTES)
    except OSError:
        return True  # so that linting it says why it cannot be read
    return f"<{ROOT}".lower().encode() in start.replace(b"\0", b"").lower()
