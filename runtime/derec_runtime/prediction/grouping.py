"""Which links of one anchor make a frame together."""

from collections.abc import Callable, Sequence

SEARCH_STEPS = 2_000

State = tuple[list[int], list[int], list[int]]
"""The links that are chosen, those still undecided, and those passed over that could join."""


def maximal_groups(
    slots: Sequence[int],
    limits: Sequence[tuple[int, int | None]],
    compatible: Callable[[int, int], bool],
) -> tuple[list[list[int]], bool]:
    """The largest sets of compatible links that fit their slots, and whether all were found.

    Link `i` is for slot `slots[i]`, whose least and most fillers are `limits[slots[i]]`. This is
    Bron and Kerbosch's clique search, in which a full slot also shuts its other links out. Sets
    come in the order of their last link, so with the best links first, strong sets come first.
    """

    def fits(count: int, slot: int) -> bool:
        maximum = limits[slot][1]
        return maximum is None or count <= maximum

    def adding(link: int, chosen: list[int], undecided: list[int], passed: list[int]) -> State:
        slot = slots[link]
        room = fits(sum(slots[other] == slot for other in chosen) + 2, slot)
        undecided, passed = (
            [
                other
                for other in others
                if (room or slots[other] != slot) and compatible(link, other)
            ]
            for others in (undecided, passed)
        )
        return [*chosen, link], undecided, passed

    usable = [link for link, slot in enumerate(slots) if fits(1, slot)]
    stack = [adding(link, [], usable[:at], usable[at + 1 :]) for at, link in enumerate(usable)]
    stack = stack[::-1] or [([], [], [])]
    groups = []
    for _ in range(SEARCH_STEPS):
        if not stack:
            break
        chosen, undecided, passed = stack.pop()
        most = [0] * len(limits)
        for link in chosen + undecided:
            most[slots[link]] += 1
        if any(count < minimum for count, (minimum, _) in zip(most, limits, strict=True)):
            continue
        # No set is maximal if a link that was passed over can join it whatever else does.
        if any(
            fits(most[slots[link]] + 1, slots[link]) and all(compatible(link, u) for u in undecided)
            for link in passed
        ):
            continue
        if undecided:
            link, *rest = undecided
            stack += [(chosen, rest, [*passed, link]), adding(link, chosen, rest, passed)]
        else:
            groups.append(chosen)
    return groups, not stack
