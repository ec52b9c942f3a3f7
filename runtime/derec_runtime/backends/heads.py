"""Which labels share an output of a model, so that rare types learn from common ones."""

import numpy as np

from ..tables import Ints, Mask, ints
from ..task import Task


def link_heads(task: Task) -> tuple[Ints, list[str]]:
    """Each label's head, and each head's name.

    Frames with triggers share a head for a slot's name, as long as no trigger type needs it twice.
    """
    names: list[str] = []
    taken: list[set[str]] = []
    heads = []
    for rule in task.links:
        name = repr(
            rule.slot if task.schema.frame[rule.frame].triggers else (rule.frame, rule.slot)
        )
        free = (
            i for i, one in enumerate(names) if one == name and taken[i].isdisjoint(rule.anchors)
        )
        heads.append(next(free, len(names)))
        if heads[-1] == len(names):
            names.append(name)
            taken.append(set())
        taken[heads[-1]].update(rule.anchors)
    return ints([*heads, len(names)]), [*names, "join"]


def attribute_heads(task: Task) -> tuple[Ints, list[str]]:
    """The same for attribute labels. Types share a head for an attribute's name and value."""
    heads: dict[str, int] = {}
    names = [repr((label.owner, label.name, label.value)) for label in task.attribute_labels]
    return ints([heads.setdefault(name, len(heads)) for name in names]), list(heads)


def by_head(table: Mask, heads: Ints) -> Mask:
    """A table with a column a label, as one with a column a head."""
    merged = np.zeros((len(table), heads.max() + 1), bool)
    for label, head in enumerate(heads.tolist()):
        merged[:, head] |= table[:, label]
    return merged
