"""Features as columns: one hashed value for each token, span or pair of a whole batch.

Stored weights are looked up by these hashes, so no formula here may change.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ...tables import Floats, Ints, Mask

Column = NDArray[np.uint64]
Category = Column | Ints | Mask

SPREAD = np.uint64(0x9E3779B97F4A7C15)
MIX = np.uint64(0xBF58476D1CE4E5B9)
UNMIX = np.uint64(pow(int(MIX), -1, 2**64))


@dataclass(frozen=True)
class Bag:
    """Any number of values for each row, in the order of the rows."""

    rows: Ints
    values: Column

    def by(self, column: Category) -> Bag:
        """Each value joined with its row's entry in `column`."""
        return Bag(self.rows, both(self.values, column[self.rows]))


@dataclass(frozen=True)
class Amount:
    """A number whose size counts, where other features only name a category."""

    values: Floats


Features = dict[str, Category | Bag | Amount]


def key(text: str) -> int:
    return crc32(text.encode()) + 2**32


def unsigned(column: Category) -> Column:
    return column.astype(np.uint64, copy=False)


def both(first: Category, *others: Category) -> Column:
    """A category for each combination of the columns' values."""
    joined = unsigned(first)
    for other in others:
        joined = (joined * SPREAD + unsigned(other)) * MIX
    return joined


def binned(values: NDArray[Any], *edges: float) -> Ints:
    return np.searchsorted(np.array(edges), values, "right")


def size(counts: Ints) -> Ints:
    """Small counts as they are, and larger ones in ever wider bins."""
    return binned(counts, 0, 1, 2, 3, 4, 5, 7, 10, 15, 22, 35, 60)


def log_odds(probability: Floats) -> Floats:
    bounded = np.clip(probability, 1e-3, 1 - 1e-3)
    return np.asarray(np.log(bounded / (1 - bounded)), np.float32)


class Sequences:
    """The hash of any stretch of a column in constant time, leaving out what is not `kept`."""

    def __init__(self, values: Column, kept: Mask | None = None) -> None:
        kept = np.ones(len(values), bool) if kept is None else kept
        self.values = values[kept]
        self.place = np.append(0, np.cumsum(kept))
        powers = np.cumprod(np.full(len(self.values), MIX))
        self.sums = np.append(np.uint64(0), np.cumsum(self.values * powers))
        self.unshift = np.cumprod(np.full(len(self.values) + 1, UNMIX))

    def count(self, start: Ints, stop: Ints) -> Ints:
        return np.asarray(np.maximum(self.place[stop] - self.place[start], 0))

    def whole(self, start: Ints, stop: Ints) -> Column:
        return self.stretch(self.place[start], self.place[stop])

    def head(self, start: Ints, stop: Ints, length: int) -> Column:
        low = self.place[start]
        return self.stretch(low, np.minimum(self.place[stop], low + length))

    def tail(self, start: Ints, stop: Ints, length: int) -> Column:
        high = self.place[stop]
        return self.stretch(np.maximum(self.place[start], high - length), high)

    def stretch(self, low: Ints, high: Ints) -> Column:
        return (self.sums[np.maximum(high, low)] - self.sums[low]) * self.unshift[low]
