"""Where a command that makes one text puts it: a file, or standard output."""

import sys
from pathlib import Path

from derec_runtime.atomic import replacing_file
from derec_runtime.errors import Error


def check_output(output: Path | None, source: Path, force: bool) -> None:
    if output is None or not output.exists():
        return
    if output.is_dir():
        raise Error(f"{output} is a folder; name the file to write")
    if source.exists() and output.samefile(source):
        raise Error(f"writing to {output} would overwrite the input; write elsewhere")
    if output.is_file() and not force:
        raise Error(f"{output} exists; use --force to overwrite it")


def put(text: str, output: Path | None) -> None:
    """The text is UTF-8, whatever the terminal's encoding."""
    if output is None or str(output) == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
    else:
        with replacing_file(output) as path:
            path.write_bytes(text.encode())
