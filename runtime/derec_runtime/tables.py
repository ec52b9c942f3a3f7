"""The plain data that backends read: tokens, spans and pairs as columns over a whole batch."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Spans:
    """Spans by their first and last token in the batch."""

    first: Ints
    last: Ints
    type: Ints
    """An index into the task's `span_types`."""
    score: Floats
    given: Ints
    """A given span's place among the batch's given spans; -1 for any other span."""

    @classmethod
    def of(cls, first: ArrayLike, last: ArrayLike, type: ArrayLike, score: ArrayLike) -> Spans:
        first, last, type = ints(first), ints(last), ints(type)
        return cls(first, last, type, np.asarray(score, np.float32), np.full(len(first), -1))

    @classmethod
    def concatenate(cls, tables: Sequence[Spans]) -> Spans:
        return cls(*map(np.concatenate, zip(*(table.columns for table in tables), strict=True)))

    @classmethod
    def merge(cls, tables: Sequence[Spans]) -> Spans:
        """One table in the order of the text, outer spans before those that they hold."""
        merged = cls.concatenate(tables)
        return merged[np.lexsort((-merged.score, merged.type, -merged.last, merged.first))]

    def distinct(self) -> Ints:
        """In a merged table, the first and best row of each run of equal spans."""
        keys = np.stack([self.first, self.last, self.type])
        return np.flatnonzero(np.diff(keys, prepend=-1).any(axis=0))

    @property
    def columns(self) -> tuple[Ints, Ints, Ints, Floats, Ints]:
        return self.first, self.last, self.type, self.score, self.given

    def triples(self) -> list[tuple[int, int, int]]:
        return list(zip(self.first.tolist(), self.last.tolist(), self.type.tolist(), strict=True))

    def __getitem__(self, rows: Ints | Mask) -> Spans:
        return Spans(
            self.first[rows], self.last[rows], self.type[rows], self.score[rows], self.given[rows]
        )

    def __len__(self) -> int:
        return len(self.first)


@dataclass(frozen=True)
class Batch:
    """The tokens of several documents, end to end."""

    texts: list[str]
    words: list[str]
    start: Ints
    """Where each token starts in its document's text."""
    end: Ints
    document: Ints
    """Each token's index into `texts`."""
    bounds: Ints
    """Sentence `i` holds the tokens from `bounds[i]` up to `bounds[i + 1]`."""
    given: Spans

    @cached_property
    def sentence(self) -> Ints:
        """Each token's sentence."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))


@dataclass(frozen=True)
class Pairs:
    """Anchors and fillers, as rows of a span table, and which labels each pair may take."""

    anchor: Ints
    filler: Ints
    legal: Mask
    """A row for each pair and a column for each label."""

    def __getitem__(self, rows: Ints | Mask | slice) -> Pairs:
        return Pairs(self.anchor[rows], self.filler[rows], self.legal[rows])

    def __len__(self) -> int:
        return len(self.anchor)


@dataclass(frozen=True)
class Groups:
    """Two links of one anchor that may belong in one frame. The left filler comes first."""

    anchor: Ints
    left: Ints
    right: Ints
    left_label: Ints
    right_label: Ints

    def __getitem__(self, rows: Ints) -> Groups:
        return Groups(*(column[rows] for column in self.columns))

    @property
    def columns(self) -> tuple[Ints, ...]:
        return self.anchor, self.left, self.right, self.left_label, self.right_label

    def rows(self) -> list[tuple[int, ...]]:
        return list(map(tuple, np.stack(self.columns).T.tolist()))

    def __len__(self) -> int:
        return len(self.anchor)


def ints(values: ArrayLike) -> Ints:
    return np.asarray(values, np.int64)


def expand(start: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """Every number of every range, as (the range's index, the number)."""
    counts = np.maximum(stop - start, 0)
    owner = np.repeat(np.arange(len(start)), counts)
    return owner, np.arange(len(owner)) + (start - np.cumsum(counts) + counts)[owner]


def covered(size: int, start: Ints, stop: Ints) -> Mask:
    """Which of `size` places lie in any of the ranges."""
    change = np.bincount(start, minlength=size + 1) - np.bincount(stop, minlength=size + 1)
    return np.cumsum(change[:size]) > 0


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits))


def text_numbers(texts: Iterable[str]) -> Ints:
    """Equal texts get one number, so that none is held out while its twin is learned."""
    numbers: dict[str, int] = {}
    return ints([numbers.setdefault(text, len(numbers)) for text in texts])
