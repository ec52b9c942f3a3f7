"""The ways in which other programs count characters."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import combinations

ASTRAL = "[\U00010000-\U0010ffff]"
UNCOUNTED = ["\r(?=\n)", "\\A\ufeff"]

Convention = Callable[[int, int], tuple[int, int]]
"""From a start and an end as some program counted them, to code points of the text."""


def code_points(start: int, end: int) -> tuple[int, int]:
    return start, end


def convention(text: str, *patterns: str) -> Convention:
    """Offsets where ASTRAL characters count two, or UNCOUNTED ones count nothing."""
    positions, shifts = [], [0]
    for match in re.finditer("|".join(patterns), text):
        positions.append(match.start() - shifts[-1])
        shifts.append(shifts[-1] + (-1 if match[0] > "\uffff" else 1))
    after_bom = text.startswith("\ufeff") and UNCOUNTED[1] in patterns

    def convert(start: int, end: int) -> tuple[int, int]:
        # A span that starts at an uncounted CR takes it in, but never the BOM.
        first = bisect_right if after_bom and start == 0 else bisect_left
        start += shifts[first(positions, start)]
        return start, max(start, end + shifts[bisect_left(positions, end)])

    return convert


def conventions(text: str) -> Iterator[Convention]:
    """Each way of counting that makes a difference to this text, brat's own first."""
    yield code_points
    present = [pattern for pattern in [*UNCOUNTED, ASTRAL] if re.search(pattern, text)]
    for size in range(1, len(present) + 1):
        for patterns in combinations(present, size):
            yield convention(text, *patterns)
