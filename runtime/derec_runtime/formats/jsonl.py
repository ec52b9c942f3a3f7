"""JSON input, in our own form or in that of an annotation tool, and JSON Lines output."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, BinaryIO

import msgspec

from ..documents import Document, Origin, Place
from ..errors import Error
from ..records import Record, as_record, flatten
from ..resolve import Problem, resolve
from ..schema import Schema
from ..tally import Tally
from .arrows import Arrows
from .doccano import is_doccano, read_doccano
from .label_studio_reader import is_label_studio, read_label_studio
from .prodigy import is_prodigy, read_prodigy

TOOLS = {
    "label-studio": (is_label_studio, read_label_studio),
    "prodigy": (is_prodigy, read_prodigy),
    "doccano": (is_doccano, read_doccano),
}
NOT_ONE_LINE = re.compile(r"\s*\[|.*[{\[,]\s*$")
BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")


def read_json(
    lines: Iterable[str], name: str, schema: Schema, format: str | None, tally: Tally
) -> Iterator[Document | Problem]:
    arrows = Arrows(schema)
    for number, (place, data) in enumerate(values(iter(lines), name), 1):
        if isinstance(data, Problem):
            yield data
            continue
        try:
            if record := record_of(data, format, arrows, place, tally):
                record.id = number if record.id in (None, "") else record.id
                yield resolve(record, Origin(place))
        except Error as error:
            cause = error.cause if isinstance(error, Problem) else str(error)
            # An export may have all its documents on one line.
            yield Problem(place, cause if place.line == number else f"document {number}: {cause}")


def record_of(
    data: Any, format: str | None, arrows: Arrows, place: Place, tally: Tally
) -> Record | None:
    if not isinstance(data, dict):
        raise Error('a document must be a JSON object, such as {"text": "..."}')
    for tool, (is_from_tool, read) in TOOLS.items():
        if format == tool or (format is None and is_from_tool(data)):
            try:
                return read(data, arrows, place, tally)
            except msgspec.ValidationError as error:
                raise Error(f"not what {tool} exports: {error}") from None
    return as_record(data)


def values(lines: Iterator[str], name: str) -> Iterator[tuple[Place, Any]]:
    """Each JSON value, or the problem that stands in its place."""
    first = True
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = Place(name, number)
        if first and NOT_ONE_LINE.match(line):
            yield from laid_out_values("".join(chain(["\n" * (number - 1), line], lines)), name)
            return
        first = False
        try:
            yield place, msgspec.json.decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            yield place, Problem(place, f"the line is not valid JSON: {error}")


def laid_out_values(text: str, name: str) -> Iterator[tuple[Place, Any]]:
    """The members of an array, or objects that each take several lines."""
    decoder, line, counted, position = json.JSONDecoder(), 1, 0, 0
    while (gap := BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        try:
            value, position = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            cause = f"not valid JSON at column {error.colno}: {error.msg}"
            raise Problem(Place(name, error.lineno), cause) from None
        except (ValueError, RecursionError) as error:
            raise Problem(Place(name, line), f"not valid JSON: {error}") from None
        yield Place(name, line), value
    if text.lstrip().startswith("[") and "]" not in text[position:]:
        raise Problem(Place(name, line), "the JSON array is not closed; was the file cut short?")


def encoded(value: object, document: Document) -> bytes:
    try:
        return msgspec.json.encode(value)
    except TypeError as error:
        raise Error(f"{document.place()}: cannot be written as JSON: {error}") from None


def write_jsonl(
    documents: Iterable[Document], file: BinaryIO, schema: Schema | None, lost: Counter[str]
) -> int:
    count = 0
    for document in documents:
        file.write(encoded(flatten(document), document) + b"\n")
        count += 1
    return count
