"""Reading BRAT standoff: a .txt with an .ann, or with an .a1 and an .a2."""

from collections.abc import Iterable
from pathlib import Path

from ..documents import MAX_CHARACTERS, Document, Origin, Place
from ..records import Record, SpanRecord, flatten
from ..resolve import Problem, check_length, resolve
from ..tally import Tally
from .brat_lines import Lines
from .brat_names import Names
from .files import read_text
from .offsets import place_spans

SUFFIXES = (".txt", ".ann", ".a1", ".a2")


def by_document(paths: Iterable[Path]) -> dict[str, list[Path]]:
    """The BRAT files among these, by their path without its extension."""
    documents: dict[str, list[Path]] = {}
    for path in paths:
        if (suffix := path.suffix).lower() in SUFFIXES:
            documents.setdefault(str(path).removesuffix(suffix), []).append(path)
    return documents


def read_brat(
    id: str, paths: list[Path], names: Names, encoding: str, source: Document | None, tally: Tally
) -> Document:
    """`source` supplies the text and the given spans, where the files leave them out."""
    files: dict[str, Path] = {}
    for path in paths:
        if (other := files.setdefault(path.suffix.lower(), path)) != path:
            raise Problem(Place(str(path)), f"{other.name} is there too; keep only one of them")
    record = Record(id=id, text=text_of(files, encoding, source))
    suffixes = [".ann"] if ".ann" in files else [one for one in (".a1", ".a2") if one in files]
    if not suffixes:
        return resolve(record, Origin(Place(str(files[".txt"]))))

    lines, a1 = Lines(record, names), None if ".ann" in files else frozenset[str]()
    for suffix in suffixes:
        lines.add_file(str(files[suffix]), read_text(files[suffix], encoding))
        if suffix == ".a1":
            a1 = frozenset(lines.places)
    place_spans(lines.columns, record.text)
    origin = Origin(Place(str(files[suffixes[-1]])), lines.places, a1)
    for place in lines.leftovers():
        tally.drop("stray lines of text in annotation files", place)
    given = given_spans(source, names) if source and suffixes == [".a2"] else []
    lines.finish([span for span in given if span.id not in lines.places])
    record.given_only = suffixes == [".a1"]
    return resolve(record, origin)


def text_of(files: dict[str, Path], encoding: str, source: Document | None) -> str:
    if ".txt" in files:
        text = read_text(files[".txt"], encoding, MAX_CHARACTERS + 1)
        check_length(text, Place(str(files[".txt"])))
        return text
    if source is None:
        path = next(iter(files.values()))
        raise Problem(Place(str(path)), f"its text, {path.stem}.txt, is missing")
    return source.text


def given_spans(source: Document, names: Names) -> list[SpanRecord]:
    a1 = (source.origin and source.origin.a1) or ()
    spans = flatten(source).spans or []
    return [span for span in spans if span.id in a1 or span.type in names.schema.given]
