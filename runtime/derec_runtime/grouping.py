"""Which links of one anchor make a frame together."""

from collections import Counter
from collections.abc import Callable, Sequence

SEARCH_STEPS = 2_000


def maximal_groups(
    slots: Sequence[int],
    limits: Sequence[tuple[int, int | None]],
    compatible: Callable[[int, int], bool],
) -> tuple[list[list[int]], bool]:
    """The largest sets of compatible links that fit their slots, and whether all were found.

    Link `i` is for slot `slots[i]`, whose least and most fillers are `limits[slots[i]]`. This is
    Bron and Kerbosch's clique search, in which a full slot also shuts its other links out. It
    takes the links in order, so a search that is cut short has found the sets of the first ones.
    """
    groups = []
    stack: list[tuple[list[int], list[int], list[int]]] = [([], [], [])]
    stack[0][1].extend(link for link, slot in enumerate(slots) if limits[slot][1] != 0)

    def fits(count: int, slot: int) -> bool:
        maximum = limits[slot][1]
        return maximum is None or count <= maximum

    for _ in range(SEARCH_STEPS):
        if not stack:
            break
        chosen, undecided, passed = stack.pop()
        most = Counter(slots[link] for link in chosen + undecided)
        if any(most[slot] < minimum for slot, (minimum, _) in enumerate(limits)):
            continue
        # No set is maximal if a link that was passed over can join it whatever else does.
        if any(
            fits(most[slots[link]] + 1, slots[link]) and all(compatible(link, u) for u in undecided)
            for link in passed
        ):
            continue
        if not undecided:
            groups.append(chosen)
            continue
        link, *rest = undecided
        slot = slots[link]
        room = fits(sum(slots[other] == slot for other in chosen) + 2, slot)
        rest_with, passed_with = (
            [
                other
                for other in others
                if (room or slots[other] != slot) and compatible(link, other)
            ]
            for others in (rest, passed)
        )
        stack.append((chosen, rest, [*passed, link]))
        stack.append(([*chosen, link], rest_with, passed_with))
    return groups, not stack
