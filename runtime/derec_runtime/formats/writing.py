"""From documents to the output that a user names, without harm to what is already there."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..atomic import replacing_file, replacing_folder, updating_folder
from ..documents import Document
from ..errors import Error
from ..schema import Schema
from .brat_reader import SUFFIXES
from .brat_writer import write_brat
from .files import walk
from .jsonl import write_jsonl
from .label_studio_writer import write_label_studio
from .xml_writer import write_xml

FILE_WRITERS = {"jsonl": write_jsonl, "xml": write_xml, "label-studio": write_label_studio}
BY_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".xml": "xml"}
NOT_FOLDERS = (*SUFFIXES, ".csv", ".tsv", ".xlsx", ".html", ".gz", ".zip")


def write(
    documents: Iterable[Document],
    output: Path | None,
    schema: Schema | None,
    *,
    format: str | None = None,
    force: bool = False,
    inputs: Sequence[str | Path] = (),
    lost: Counter[str] | None = None,
) -> int:
    """Return how many documents were written, and count in `lost` what the format cannot hold."""
    output = None if output is None or str(output) == "-" else Path(output)
    format, losses = format or format_of(output), Counter[str]()
    if format != "brat" and format not in FILE_WRITERS:
        known = ", ".join(["brat", *FILE_WRITERS])
        raise Error(f'cannot write the format "{format}"; choose from {known}')
    if output is not None:
        check_output(output, format == "brat", force, inputs)
    try:
        count = write_as(format, documents, output, schema, losses)
    except UnicodeEncodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 20]
        raise Error(f"a text or a file name is not valid Unicode: {near!a}") from None
    if lost is not None:
        lost.update(+losses)
    return count


def write_as(
    format: str,
    documents: Iterable[Document],
    output: Path | None,
    schema: Schema | None,
    lost: Counter[str],
) -> int:
    if output is None:
        if format == "brat":
            raise Error("BRAT output is a folder; name it with -o")
        sys.stdout.flush()
        try:
            return FILE_WRITERS[format](documents, sys.stdout.buffer, schema, lost)
        finally:
            sys.stdout.buffer.flush()
    if format == "brat":
        staging = (
            updating_folder(output, displaced) if output.exists() else replacing_folder(output)
        )
        with staging as folder:
            return write_brat(documents, folder, schema, lost)
    with replacing_file(output) as path, path.open("wb") as file:
        return FILE_WRITERS[format](documents, file, schema, lost)


def displaced(file: Path) -> list[Path]:
    """All of a document's earlier files go, or an old .ann would win over a new .a2."""
    return [file.with_suffix(form) for suffix in SUFFIXES for form in (suffix, suffix.upper())]


def format_of(output: Path | None) -> str:
    if output is None or output.is_char_device() or output.is_fifo():
        return "jsonl"
    if output.is_dir():
        return "brat"
    if output.suffix.lower() in NOT_FOLDERS:
        raise Error(f"{output}: name a folder (for BRAT), a .jsonl or an .xml file, or use --to")
    return BY_SUFFIX.get(output.suffix.lower(), "brat")


def check_output(output: Path, is_folder: bool, force: bool, inputs: Sequence[str | Path]) -> None:
    if not output.exists():
        return
    if output.is_dir() != is_folder:
        found, needed = ("a file", "a folder") if is_folder else ("a folder", "a file")
        raise Error(f"{output} is {found}, but this format is written as {needed}")
    if not (any(walk(output)) if is_folder else output.is_file()):
        return
    target = output.resolve()
    for input in inputs:
        source = Path(input).resolve()
        if str(input) != "-" and (source.is_relative_to(target) or target.is_relative_to(source)):
            raise Error(f"writing to {output} would overwrite the input {input}; write elsewhere")
    if not force:
        state = "is not empty" if is_folder else "exists"
        raise Error(f"{output} {state}; use --force to overwrite it")
