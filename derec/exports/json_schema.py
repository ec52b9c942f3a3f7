"""The JSON Schema of one document of an extractor's output: the JSON form, narrowed to the task."""

import json
from typing import Any

import msgspec

from derec_runtime import records

from .. import ir

Json = dict[str, Any]


def export(schema: ir.Schema) -> str:
    definitions: Json = msgspec.json.schema(records.Record)["$defs"]
    document = definitions.pop("Record")
    document["required"] = ["version", "id", "text", "spans", "frames"]
    document["properties"] |= {
        "version": {"const": records.VERSION},
        "id": {"type": "string"},
        "spans": listing("SpanRecord", [span(one) for one in schema.spans]),
        "frames": listing("FrameRecord", [frame(one) for one in schema.frames]),
    }
    in_output: dict[str, Json] = {
        "SpanRecord": {"text": {"type": "string"}},
        "FrameRecord": {"anchor": {"type": ["string", "null"]}, "slots": {"type": "object"}},
    }
    for name, properties in in_output.items():
        properties |= {
            "id": {"type": "string"},
            "confidence": {"type": "number", "minimum": 0, "maximum": 1},
        }
        definitions[name]["properties"] |= properties
        definitions[name]["required"] += list(properties)
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    whole = dialect | document | {"title": schema.name, "$defs": definitions}
    return json.dumps(described(whole, schema.description), indent=2, ensure_ascii=False) + "\n"


def listing(record: str, types: list[Json]) -> Json:
    if not types:
        return {"type": "array", "maxItems": 0}
    return {"type": "array", "items": {"$ref": f"#/$defs/{record}", "oneOf": types}}


def described(node: Json, description: str) -> Json:
    return node | {"description": description} if description else node


def closed(properties: Json) -> Json:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def typed(one: ir.SpanType | ir.FrameType, properties: Json) -> Json:
    attributes = {
        each.name: described({"enum": list(each.values or [True])}, each.description)
        for each in one.attributes
    }
    properties = {"type": {"const": one.name}, **properties, "attributes": closed(attributes)}
    return described({"title": one.name, "properties": properties}, one.description)


def span(one: ir.SpanType) -> Json:
    offset = {"minimum": 0}
    return typed(one, {"start": offset, "end": offset})


def frame(one: ir.FrameType) -> Json:
    anchor: Json = {"type": "null"}
    if one.triggers:
        anchor = {"type": "string", "description": f"The id of a span: {', '.join(one.triggers)}."}
    slots = closed({each.name: slot(each) for each in one.slots})
    slots["required"] = [each.name for each in one.slots if each.minimum]
    return typed(one, {"anchor": anchor, "slots": slots})


def slot(one: ir.Slot) -> Json:
    """JSON Schema cannot follow an id, so the fillers' types are only described."""
    types = [f"span {name}" for name in one.spans] + [f"frame {name}" for name in one.frames]
    node = {
        "type": "array",
        "items": {"type": "string", "description": f"The id of a {' or a '.join(types)}."},
        "uniqueItems": True,
        "minItems": one.minimum,
    }
    bound = {} if one.maximum is None else {"maxItems": one.maximum}
    return described(node | bound, one.description)
