"""Finding input files, and turning their bytes into text."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..documents import Place
from ..resolve import Problem

BOM = "\ufeff"


def walk(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The files in a folder and below it, but not hidden ones. Links are followed."""
    real = folder.resolve()
    if real in above:
        return
    with os.scandir(folder) as entries:
        visible = sorted((one.name, one.is_dir()) for one in entries if one.name[0] != ".")
    for name, is_folder in visible:
        if is_folder:
            yield from walk(folder / name, above | {real})
        else:
            yield folder / name


@contextmanager
def reading_from(name: str, encoding: str) -> Iterator[None]:
    """Turn a failure to read or decode into a problem that names the file."""
    try:
        yield
    except UnicodeError:
        help = "name its encoding with --encoding, such as cp1252 or utf-16"
        raise Problem(Place(name), f"the file is not {encoding} text; {help}") from None
    except OSError as error:
        raise Problem(Place(name), error.strerror or str(error)) from None


def read_text(path: Path, encoding: str, at_most: int = -1) -> str:
    """The text as it is: line ends are not translated, and a BOM stays."""
    with reading_from(str(path), encoding), path.open(encoding=encoding, newline="") as file:
        return file.read(at_most)
