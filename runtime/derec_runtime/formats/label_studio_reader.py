"""Reading Label Studio's JSON exports, and files of pre-annotations."""

from typing import Any, Literal

import msgspec

from ..documents import Place
from ..errors import Error
from ..records import Name, Record, SpanRecord
from ..tally import Tally
from .arrows import Arrow, Arrows
from .graph import annotate
from .offsets import Column, place_spans


class Annotation(msgspec.Struct):
    result: list[dict[str, Any]] = []
    was_cancelled: bool | None = False
    ground_truth: bool | None = False


class Task(msgspec.Struct):
    data: dict[str, Any]
    id: int | str | None = None
    annotations: list[Annotation] | None = None
    predictions: list[Annotation | int] = []


class Labels(msgspec.Struct):
    start: int
    end: int
    labels: list[Name] = []
    text: str | None = None


class Region(msgspec.Struct):
    value: Labels
    id: str | int | None = None
    score: float | None = None


class Choices(msgspec.Struct):
    choices: list[Name]


class Choice(msgspec.Struct):
    id: str | int
    from_name: Name
    value: Choices


class Relation(msgspec.Struct):
    from_id: str | int
    to_id: str | int
    direction: Literal["left", "right", "bi"] = "right"
    labels: list[str] | None = None


def is_label_studio(data: dict[str, Any]) -> bool:
    return (isinstance(data.get("data"), dict) and "text" not in data) or "annotation_id" in data


def read_label_studio(data: dict[str, Any], arrows: Arrows, place: Place, tally: Tally) -> Record:
    if "annotation_id" in data and "data" not in data:
        raise Error("Label Studio's JSON-MIN leaves out relations; export as JSON")
    task = msgspec.convert(data, Task, strict=False)
    record, annotation = bare_record(task), chosen(task, place, tally)
    if annotation is None:
        return record
    results = Results(record.text, place, tally)
    for result in annotation.result:
        if result.get("type") == "labels":
            results.add_region(msgspec.convert(result, Region, strict=False))
    for result in annotation.result:
        if result.get("type") == "relation":
            results.add_relation(msgspec.convert(result, Relation, strict=False))
        elif result.get("type") == "choices" and str(result.get("id")) in results.regions:
            results.add_choice(msgspec.convert(result, Choice, strict=False))
        elif result.get("type") != "labels":
            tally.drop(f'Label Studio results of the type "{result.get("type")}"', place)
    place_spans(results.columns, record.text)
    return annotate(record, [column.span for column in results.columns], results.drawn, arrows)


def bare_record(task: Task) -> Record:
    data = dict(task.data)
    id = data.pop("id") if isinstance(data.get("id"), str | int) else task.id
    texts = [key for key, value in data.items() if isinstance(value, str)]
    if "text" not in texts and len(texts) != 1:
        raise Error('the task\'s "data" must have a string under "text", or only one string')
    text = data.pop("text" if "text" in texts else texts[0])
    return Record(id=id, text=text, meta=data["meta"] if data.keys() == {"meta"} else data or None)


def chosen(task: Task, place: Place, tally: Tally) -> Annotation | None:
    """The one marked as ground truth, or else the last. In an export, predictions are not gold."""
    if task.annotations is None:
        candidates = [one for one in task.predictions if isinstance(one, Annotation)]
    else:
        candidates = [one for one in task.annotations if not one.was_cancelled]
    if len(candidates) > 1:
        tally.drop("further annotations of the same Label Studio task", place, len(candidates) - 1)
    return max(reversed(candidates), key=lambda one: bool(one.ground_truth), default=None)


class Results:
    def __init__(self, text: str, place: Place, tally: Tally) -> None:
        self.place, self.tally, self.has_escapes = place, tally, "\\n" in text
        self.columns: list[Column] = []
        self.regions: dict[str, SpanRecord] = {}
        self.drawn: list[Arrow] = []

    def add_region(self, region: Region) -> None:
        value = region.value
        # The editor writes a line break in a region's text as a backslash and an n.
        text = (value.text or "") if self.has_escapes else (value.text or "").replace("\\n", "\n")
        if not value.labels:
            self.tally.drop("Label Studio regions with no label", self.place)
        for label in value.labels:
            span = SpanRecord(id=f"T{len(self.columns) + 1}", type=label, start=0, end=0)
            if region.score is not None and 0 <= region.score <= 1:
                span.confidence = region.score
            self.columns.append(Column(span, [(value.start, value.end)], text, self.place))
            if region.id is not None:
                self.regions.setdefault(str(region.id), span)

    def add_choice(self, choice: Choice) -> None:
        """A choice for one region is an attribute; a flag's one choice has its own name."""
        name, values = choice.from_name, choice.value.choices
        if len(values) > 1:
            raise Error(f"a region has several values for {name}: {', '.join(values)}")
        for value in values:
            self.regions[str(choice.id)].attributes[name] = value == name or value

    def add_relation(self, relation: Relation) -> None:
        for id in (relation.from_id, relation.to_id):
            if str(id) not in self.regions:
                raise Error(f'a relation refers to "{id}", which is not a labelled region')
        source, target = (self.regions[str(id)].id for id in (relation.from_id, relation.to_id))
        for label in relation.labels or [""]:
            if relation.direction != "left":
                self.drawn.append(Arrow(label or None, source, target))
            if relation.direction != "right":
                self.drawn.append(Arrow(label or None, target, source))
