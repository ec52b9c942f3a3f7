"""Reading doccano's JSON Lines exports, with relations or without."""

from typing import Any

import msgspec

from ..documents import Place
from ..errors import Error
from ..records import Name, Record, SpanRecord
from ..tally import Tally
from .arrows import Arrow, Arrows
from .graph import annotate
from .offsets import ASTRAL, convention


class Entity(msgspec.Struct):
    label: Name
    start_offset: int
    end_offset: int
    id: int | str | None = None


class Relation(msgspec.Struct):
    from_id: int | str
    to_id: int | str
    type: str | None = None


class Example(msgspec.Struct):
    text: str
    id: int | str | None = None
    entities: list[Entity | tuple[int, int, Name]] = []
    label: list[tuple[int, int, Name]] = []
    labels: list[tuple[int, int, Name]] = []
    relations: list[Relation] = []


def is_doccano(data: dict[str, Any]) -> bool:
    return any(isinstance(data.get(key), list) for key in ("entities", "label", "labels"))


def read_doccano(data: dict[str, Any], arrows: Arrows, place: Place, tally: Tally) -> Record:
    example = msgspec.convert(data, Example, strict=False)
    from_utf16, spans, ids = convention(example.text, ASTRAL), [], {}
    for number, entity in enumerate([*example.entities, *example.label, *example.labels], 1):
        if not isinstance(entity, Entity):
            entity = Entity(entity[2], entity[0], entity[1])
        start, end = from_utf16(entity.start_offset, entity.end_offset)
        spans.append(SpanRecord(id=f"T{number}", type=entity.label, start=start, end=end))
        ids[entity.id] = f"T{number}"
    try:
        drawn = [Arrow(one.type, ids[one.from_id], ids[one.to_id]) for one in example.relations]
    except KeyError as error:
        raise Error(f"a relation refers to the entity {error}, which is not there") from None
    # doccano gives back the columns of the imported file, and always a list of comments.
    meta = {
        key: value
        for key, value in data.items()
        if key not in Example.__struct_fields__ and (key, value) != ("Comments", [])
    }
    return annotate(
        Record(id=example.id, text=example.text, meta=meta or None), spans, drawn, arrows
    )
