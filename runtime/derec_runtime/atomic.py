"""Writing so that a failure or an interruption leaves what was there before whole."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A hidden folder on the same file system, so that moving out of it is one step."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        scratch = TemporaryDirectory(prefix=".partial-", dir=folder)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from None
    with scratch as name:
        yield Path(name)


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which becomes `path` when the block ends well."""
    if path.is_char_device() or path.is_fifo():
        yield path
        return
    path = path.resolve()
    with scratch_in(path.parent) as scratch:
        new = scratch / path.name
        yield new
        if path.exists():
            shutil.copymode(path, new)
        new.replace(path)


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder, which takes the place of all of `path` when the block ends well."""
    path = path.resolve()
    with scratch_in(path.parent) as scratch:
        new = scratch / "new"
        new.mkdir()
        yield new
        out_of_the_way = [(path, scratch / "old")] if path.exists() else []
        move_all([*out_of_the_way, (new, path)])


@contextmanager
def updating_folder(path: Path, displaced: Callable[[Path], Iterable[Path]]) -> Iterator[Path]:
    """Yield an empty folder, whose files move into `path` when the block ends well.

    `displaced` names the files that must make way for a new one. All others stay.
    """
    with scratch_in(path) as scratch:
        new = scratch / "new"
        new.mkdir()
        yield new
        moves = [(file, path / file.relative_to(new)) for file in new.rglob("*") if file.is_file()]
        old = {file for _, target in moves for file in displaced(target) if file.is_file()}
        for folder in {target.parent for _, target in moves}:
            folder.mkdir(parents=True, exist_ok=True)
        move_all([(file, scratch / str(number)) for number, file in enumerate(old)] + moves)


def move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make every move or none."""
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            source.rename(target)
    except BaseException:
        for source, target in reversed(begun):
            if target.exists() and not source.exists():
                target.rename(source)
        raise
