"""Reading what Prodigy's `db-out` writes."""

from typing import Any

import msgspec

from ..documents import Place
from ..errors import Error
from ..records import Name, Record, SpanRecord
from ..tally import Tally
from .arrows import Arrow, Arrows
from .graph import annotate
from .offsets import Column, place_spans


class Stretch(msgspec.Struct):
    start: int
    end: int
    label: str | None = None


class Labelled(msgspec.Struct):
    start: int
    end: int
    label: Name
    text: str = ""
    token_end: int | None = None


class Relation(msgspec.Struct):
    head: int
    child: int
    label: str | None = None
    head_span: Stretch | None = None
    child_span: Stretch | None = None


class Task(msgspec.Struct):
    text: str
    id: int | str | None = None
    answer: str = "accept"
    tokens: list[Stretch] = []
    spans: list[Labelled] = []
    relations: list[Relation] = []
    meta: Any = None


def is_prodigy(data: dict[str, Any]) -> bool:
    spans = data.get("spans")
    first = spans[0] if isinstance(spans, list) and spans else None
    answered = "_input_hash" in data or data.get("answer") in ("accept", "reject", "ignore")
    return answered or (isinstance(first, dict) and "label" in first)


def read_prodigy(data: dict[str, Any], arrows: Arrows, place: Place, tally: Tally) -> Record | None:
    if (answer := data.get("answer", "accept")) != "accept":
        tally.drop(f'Prodigy tasks with the answer "{answer}"', place)
        return None
    task = msgspec.convert(data, Task, strict=False)
    ends = Ends(task, place)
    drawn = [
        Arrow(one.label, ends.find(one.head, one.head_span), ends.find(one.child, one.child_span))
        for one in task.relations
    ]
    place_spans(ends.columns, task.text)
    record = Record(id=task.id, text=task.text, meta=task.meta)
    return annotate(record, [column.span for column in ends.columns], drawn, arrows)


class Ends:
    """The spans of a task, found by the ways in which a relation names its ends."""

    def __init__(self, task: Task, place: Place) -> None:
        self.tokens, self.place = task.tokens, place
        self.columns: list[Column] = []
        self.by_stretch: dict[tuple[int, int, str | None], str] = {}
        self.by_token: dict[int | None, list[str]] = {}
        last_token = {token.end: number for number, token in enumerate(task.tokens)}
        for span in task.spans:
            id = self.add(span.label, span.start, span.end, span.text)
            token = last_token.get(span.end) if span.token_end is None else span.token_end
            self.by_token.setdefault(token, []).append(id)

    def add(self, type: str, start: int, end: int, text: str = "") -> str:
        span = SpanRecord(id=f"T{len(self.columns) + 1}", type=type, start=start, end=end)
        self.columns.append(Column(span, [(start, end)], text, self.place))
        self.by_stretch[start, end, type] = span.id
        self.by_stretch.setdefault((start, end, None), span.id)
        return span.id

    def find(self, token: int, stretch: Stretch | None) -> str:
        if stretch is None:
            ids = self.by_token.get(token, [])
            if len(ids) == 1:
                return ids[0]
            if ids or not 0 <= token < len(self.tokens):
                ends_there = f"{len(ids)} spans end there" if ids else "no span ends there"
                raise Error(f"a relation refers to token {token}, but {ends_there}")
            stretch = self.tokens[token]
        # A relation may end at a bare token.
        known = self.by_stretch.get((stretch.start, stretch.end, stretch.label or None))
        return known or self.add(stretch.label or "token", stretch.start, stretch.end)
