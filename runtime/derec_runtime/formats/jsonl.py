"""JSON Lines: one document a line, in our own form or in that of an annotation tool."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import msgspec

from ..assemble import Problem, assemble
from ..documents import Document, Origin, Place
from ..errors import Error
from ..records import as_record, flatten
from ..schema import Schema


def read_json(
    lines: Iterable[str], name: str, schema: Schema | None, format: str | None
) -> Iterator[Document | Problem]:
    for number, (place, data) in enumerate(values(lines, name), 1):
        try:
            if isinstance(data, Problem):
                raise data
            record = as_record(data)
            if record.id is None:
                record.id = number
            yield assemble(record, Origin(place))
        except Problem as problem:
            yield problem
        except Error as error:
            yield Problem(place, str(error))


def values(lines: Iterable[str], name: str) -> Iterator[tuple[Place, Any]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            place = Place(name, number)
            try:
                yield place, msgspec.json.decode(line)
            except (msgspec.DecodeError, RecursionError) as error:
                yield place, Problem(place, str(error))


def write_jsonl(
    documents: Iterable[Document], file: BinaryIO, schema: Schema | None, lost: Counter[str]
) -> int:
    count = 0
    for document in documents:
        file.write(msgspec.json.encode(flatten(document)) + b"\n")
        count += 1
    return count
