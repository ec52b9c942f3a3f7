"""A linear model as NumPy arrays: a row of weights for each feature hash."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ...tables import Floats, Ints
from .columns import MIX, SPREAD, Amount, Bag, Category, Column, Features, key

BIAS = "bias"
CHUNK = 2**19
"""How many weights are gathered at once. It bounds memory, and keeps the work in the cache."""


class Hashed:
    """Features with each value made particular to its feature's name."""

    def __init__(self, features: Features, size: int) -> None:
        self.size = size
        columns: dict[str, Category] = {}
        amounts = {BIAS: np.ones(size, np.float32)}
        self.bags = []
        for name, feature in features.items():
            if isinstance(feature, Bag):
                self.bags.append(Bag(feature.rows, (feature.values + salts([name])) * MIX))
            elif isinstance(feature, Amount):
                amounts[name] = feature.values
            else:
                columns[name] = feature
        self.columns = np.empty((len(columns), size), np.uint64)
        for row, column in zip(self.columns, columns.values(), strict=True):
            row[:] = column
        self.columns += salts(list(columns))[:, None]
        self.columns *= MIX
        self.amount_keys = salts(list(amounts))
        self.amounts = np.array(list(amounts.values()), np.float32).T


def salts(names: list[str]) -> Column:
    return np.array([key(name) for name in names], np.uint64) * SPREAD


class Index:
    """Finds hashes among sorted keys through their leading bits. A miss is `len(keys)`."""

    def __init__(self, keys: Column) -> None:
        self.keys = np.append(keys, np.uint64(2**64 - 1))
        bits = len(keys).bit_length() + 2
        self.shift = np.uint64(64 - bits)
        counts = np.bincount((keys >> self.shift).view(np.int64), minlength=2**bits)
        self.first = (np.cumsum(counts) - counts).astype(np.int32)

    def __call__(self, hashes: Column) -> Ints:
        flat = hashes.ravel()
        rows = self.first.take((flat >> self.shift).view(np.int64)).astype(np.int64)
        found = self.keys.take(rows)
        behind = np.flatnonzero(found < flat)
        while len(behind):
            rows[behind] += 1
            found[behind] = self.keys.take(rows[behind])
            behind = behind[found[behind] < flat[behind]]
        return np.where(found == flat, rows, len(self.keys) - 1).reshape(hashes.shape)


class Weights:
    """`values` has a table for each fold of training, with a row a key and a column an output."""

    def __init__(self, keys: Column, values: Floats) -> None:
        self.keys, self.values = keys, values

    @cached_property
    def index(self) -> Index:
        return Index(self.keys)

    @cached_property
    def table(self) -> Floats:
        """The folds end to end, each with a row of zeros for the keys that it lacks."""
        padded = np.pad(self.values.astype(np.float32), ((0, 0), (0, 1), (0, 0)))
        return padded.reshape(-1, self.values.shape[2])

    def __call__(self, features: Hashed, fold: Ints | None = None) -> Floats:
        """The sum of each row's weights, from that row's fold where there are several."""
        table = self.table
        shift = np.zeros(features.size, int) if fold is None else fold * (len(self.keys) + 1)
        amounts = self.index(features.amount_keys)
        total = np.empty((features.size, table.shape[1]), np.float32)
        step = max(CHUNK // (table.shape[1] * (len(features.columns) + 1)), 1)
        for start in range(0, features.size, step):
            part = slice(start, start + step)
            rows = self.index(features.columns[:, part])
            if fold is not None:
                rows += shift[part]
            total[part] = table.take(rows, axis=0).sum(axis=0)
        for row, amount in zip(amounts, features.amounts.T, strict=True):
            total += amount[:, None] * table[row if fold is None else row + shift]
        step = max(CHUNK // table.shape[1], 1)
        for bag in features.bags:
            for start in range(0, len(bag.rows), step):
                owners = bag.rows[start : start + step]
                rows = self.index(bag.values[start : start + step]) + shift[owners]
                firsts = np.flatnonzero(np.diff(owners, prepend=-1))
                total[owners[firsts]] += np.add.reduceat(table.take(rows, axis=0), firsts)
        return total

    def averaged(self, least: float = 0.0) -> Weights:
        """The mean of the folds as it is stored: in half precision, without the faintest rows."""
        mean = self.values.mean(axis=0, dtype=np.float32)
        mean[np.abs(mean) <= least] = 0
        kept = mean.any(axis=1)
        return Weights(self.keys[kept], mean[None, kept].astype(np.float16))

    def save(self, name: str) -> dict[str, Any]:
        return {f"{name}.keys": self.keys, f"{name}.values": self.values}

    @classmethod
    def load(cls, state: Mapping[str, Any], name: str) -> Weights:
        return cls(state[f"{name}.keys"], state[f"{name}.values"])
