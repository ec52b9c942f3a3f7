"""Choose the unions that make a schema's slots short to read."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from ..language.declarations import MAX_TYPES, Type
from .draft import Draft, types_of

WORTH_A_NAME = 4


@dataclass
class Unions:
    named: dict[str, frozenset[Type]]
    spelling: dict[frozenset[Type], list[Type]]
    """How each slot's set of types is written: unions first, then what they leave over."""


def choose(draft: Draft) -> Unions:
    roles: dict[frozenset[Type], Counter[str]] = defaultdict(Counter)
    for frame in draft.frames:
        for slot in frame.slots:
            roles[types_of(slot)][slot.name] += 1
    taken = {one.name.casefold() for one in draft.spans + draft.frames}
    room = MAX_TYPES - len(draft.spans) - len(draft.frames)
    groups = sorted(draft.groups.items(), key=lambda group: -len(group[1]))
    names: dict[frozenset[Type], str] = {}

    def union(wanted: str, types: frozenset[Type]) -> list[Type]:
        if types not in names and len(names) < room:
            names[types] = free_name(wanted, taken)
        return [Type("union", names[types])] if types in names else sorted(types)

    spelling = {}
    for types, uses in roles.items():
        left, written = types, []
        for name, group in groups:
            if len(group) > 1 and group <= left:
                written += union(name, group)
                left -= group
        if len(left) >= WORTH_A_NAME and uses.total() > 1:
            written += union(f"{uses.most_common(1)[0][0]}_filler", left)
        else:
            written += sorted(left, key=lambda one: (one.kind != "span", one.name))
        spelling[types] = written
    return Unions({name: types for types, name in names.items()}, spelling)


def free_name(wanted: str, taken: set[str]) -> str:
    wanted = wanted.replace(":", "_")  # which would read as a prefix
    name, number = wanted, 0
    while name.casefold() in taken:
        number += 1
        name = f"Any_{wanted}" if number == 1 else f"{wanted}_{number}"
    taken.add(name.casefold())
    return name
