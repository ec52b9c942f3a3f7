"""From the inputs that a user names to documents."""

import io
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from ..documents import Document, Origin, Place
from ..errors import Error
from ..records import Record
from ..resolve import Problem, resolve
from ..schema import Schema
from ..tally import Tally
from .brat_names import Names
from .brat_reader import SUFFIXES, by_document, read_brat
from .files import BOM, reading_from, walk
from .jsonl import read_json
from .xml_reader import read_xml

JSON = (".jsonl", ".ndjson", ".json")
IN_FOLDERS = {
    "brat": SUFFIXES,
    "text": (".txt",),
    "jsonl": JSON,
    "xml": (".xml",),
    "label-studio": JSON,
    "doccano": JSON,
    "prodigy": JSON,
}
LOOKS_LIKE_JSON = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*(\{|\]\s*$|$))')
LOOKS_LIKE_XML = re.compile(r"\s*<(\?xml|documents\b)")


class BadInput(Error):
    """All that was wrong with the inputs."""

    def __init__(self, problems: list[Problem]) -> None:
        super().__init__(problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def read(
    inputs: Sequence[str | Path],
    schema: Schema | None = None,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    sources: Mapping[str, Document] | None = None,
    tally: Tally | None = None,
) -> Iterator[Document]:
    """Yield every good document, and then raise one error for all the bad ones.

    `sources` has, by id, the texts and given spans for BRAT files that come without their own.
    `tally` counts what is passed over, such as an annotation tool's rejected tasks.
    """
    if format is not None and format not in IN_FOLDERS:
        raise Error(f'cannot read the format "{format}"; choose from {", ".join(IN_FOLDERS)}')
    reader = Reader(Names(schema), format, encoding, sources or {}, tally or Tally())
    problems = []
    for input in [inputs] if isinstance(inputs, str | Path) else inputs:
        for result in catching(reader.input(input)):
            if isinstance(result, Problem):
                problems.append(result)
            else:
                yield result
    if problems:
        raise BadInput(problems)


def catching(results: Iterable[Document | Problem]) -> Iterator[Document | Problem]:
    try:
        yield from results
    except Problem as problem:
        yield problem
    except OSError as error:
        yield Problem(Place(str(error.filename)), error.strerror or str(error))


@dataclass
class Reader:
    names: Names
    format: str | None
    encoding: str
    sources: Mapping[str, Document]
    tally: Tally
    listings: dict[Path, dict[str, list[Path]]] = field(default_factory=dict)
    named: set[str] = field(default_factory=set)

    def input(self, input: str | Path) -> Iterator[Document | Problem]:
        path = Path(input)
        if str(input) == "-":
            yield from self.standard_input()
        elif path.is_dir():
            yield from self.folder(path)
        elif not path.exists():
            raise Problem(Place(str(path)), "there is no such file or folder")
        elif path.suffix.lower() in SUFFIXES and self.format in (None, "brat"):
            yield from self.brat_file(path)
        else:
            yield from self.file(path, path.stem)

    def folder(self, folder: Path) -> Iterator[Document | Problem]:
        files = list(walk(folder))
        # Beside texts, a .json or an .xml is more likely a setting or a schema than a document.
        choices = [(*SUFFIXES, ".jsonl", ".ndjson"), (".json",), (".xml",)]
        for suffixes in [IN_FOLDERS[self.format]] if self.format else choices:
            if chosen := [file for file in files if file.suffix.lower() in suffixes]:
                break
        else:
            wanted = IN_FOLDERS[self.format] if self.format else (".txt", ".jsonl", ".json", ".xml")
            raise Problem(Place(str(folder)), f"the folder has no documents ({', '.join(wanted)})")
        for paths in by_document(chosen).values():
            id = paths[0].relative_to(folder).as_posix().removesuffix(paths[0].suffix)
            yield from catching(self.brat(id, paths))
        for file in chosen:
            if file.suffix.lower() not in SUFFIXES:
                yield from catching(self.file(file, file.stem))

    def brat_file(self, path: Path) -> Iterator[Document]:
        """Any one of a document's files stands for all of them, and `a.txt a.ann` is one."""
        if path.parent not in self.listings:
            self.listings[path.parent] = by_document(sorted(path.parent.iterdir()))
        if (stem := str(path).removesuffix(path.suffix)) not in self.named:
            self.named.add(stem)
            yield from self.brat(path.stem, self.listings[path.parent].get(stem, [path]))

    def brat(self, id: str, paths: list[Path]) -> Iterator[Document]:
        yield read_brat(id, paths, self.names, self.encoding, self.sources.get(id), self.tally)

    def file(self, path: Path, id: str) -> Iterator[Document | Problem]:
        name, suffix = str(path), path.suffix.lower()
        if self.format == "brat":
            raise Problem(Place(name), f"a BRAT file's name ends in {', '.join(SUFFIXES)}")
        by_name = "xml" if suffix == ".xml" else "json" if suffix in JSON else None
        with (
            reading_from(name, self.encoding),
            path.open(encoding=self.encoding, newline="") as file,
        ):
            yield from self.stream(file, name, id, self.format or by_name)

    def standard_input(self) -> Iterator[Document | Problem]:
        file = io.TextIOWrapper(sys.stdin.buffer, self.encoding, newline="")
        try:
            with reading_from("<stdin>", self.encoding):
                yield from self.stream(file, "<stdin>", "stdin", self.format)
        finally:
            file.detach()

    def stream(
        self, file: Iterator[str], name: str, id: str, format: str | None
    ) -> Iterator[Document | Problem]:
        head = []
        for line in file:
            head.append(line)
            if line.lstrip(BOM).strip():
                break
        start = "".join(head).lstrip(BOM)
        if format is None and start.strip():
            is_json, is_xml = LOOKS_LIKE_JSON.match(start), LOOKS_LIKE_XML.match(start)
            format = "json" if is_json else "xml" if is_xml else "text"
        if format in ("text", "brat"):
            yield resolve(Record(id=id, text="".join(chain(head, file))), Origin(Place(name)))
            return
        lines = chain([line.lstrip(BOM) for line in head], file)
        if format == "xml":
            yield from read_xml(lines, name)
        else:
            yield from read_json(lines, name, self.names.schema, self.format, self.tally)
