"""Attributes of spans and of decoded frames."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..documents import MAX_DEPTH, Frame, Span
from ..tables import Floats, Pairs, ints
from ..task import Task


def anchor_span(part: Span | Frame) -> Span | None:
    """The span through which a frame is reached. Faulty gold may have none."""
    for _ in range(MAX_DEPTH + 1):
        if isinstance(part, Span):
            return part
        if part.trigger is None and not part.slots:
            break
        part = part.anchor
    return None


def owner_pairs(
    task: Task, parts: Iterable[Span | Frame], row: Mapping[Span, int]
) -> tuple[list[Span | Frame], Pairs]:
    """The parts whose types have attributes, each as a pair of spans.

    A frame is its anchor and its first filler, so that frames on one anchor can differ. A span, or
    a frame with no filler, is paired with itself.
    """
    labels = defaultdict(list)
    for index, label in enumerate(task.attribute_labels):
        labels[label.owner == "span", label.type].append(index)
    owners = [part for part in parts if (isinstance(part, Span), part.type) in labels]
    legal = np.zeros((len(owners), len(task.attribute_labels)), bool)
    rows = []
    for owner, flags in zip(owners, legal, strict=True):
        flags[labels[isinstance(owner, Span), owner.type]] = True
        other = owner
        if isinstance(owner, Frame):
            slots = sorted(
                task.schema.frame[owner.type].linked_slots, key=lambda s: (-s.minimum, s.name)
            )
            other = next((one for slot in slots for one in owner.slots.get(slot.name, ())), owner)
        rows.append([row[span] for span in (anchor_span(owner), anchor_span(other)) if span])
    anchor, filler = ints(rows).reshape(-1, 2).T
    return owners, Pairs(anchor, filler, legal)


def set_attributes(task: Task, owners: Sequence[Span | Frame], scores: Floats) -> None:
    """An attribute is set when it more likely has a value than none, and takes its likeliest."""
    columns = defaultdict(list)
    for index, label in enumerate(task.attribute_labels):
        columns[label.owner, label.type, label.name].append(index)
    for (_, _, name), indices in columns.items():
        values = scores[:, indices]
        for owner in np.flatnonzero(values.sum(axis=1) > 0.5).tolist():
            best = indices[int(values[owner].argmax())]
            owners[owner].attributes[name] = task.attribute_labels[best].value
