"""A batch's tokens as the generated features see them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...tables import Batch, Ints, Mask, covered, expand
from . import lexicon
from .columns import Bag, Column, Sequences, key, size

if TYPE_CHECKING:
    from .syntax import Parse

FAR = 99


class Text:
    """The columns of a batch. Each has one more entry, for what lies beyond a sentence's edge.

    A given span reads as one word, its type, so what is learned does not depend on its name.
    """

    def __init__(
        self,
        batch: Batch,
        words: lexicon.Lexicon,
        type_names: Sequence[str],
        parse: Parse | None = None,
        masks_given: bool = True,
    ) -> None:
        self.batch, self.lexicon, self.parse = batch, words, parse
        self.edge = count = len(batch.words)
        self.type_keys = np.array([key(f"<{name}>") for name in type_names], np.uint64)
        self.columns = np.zeros((8, count + 1), np.uint64)
        self.columns[:, :-1] = words.columns(batch.words)
        self.spelling = self.columns[lexicon.WORD].copy()
        self.sought: str | None = None
        """The one span type that is being tagged, where each has its own tagger."""
        self.familiarity = np.zeros(count + 1, np.int64)
        """What a backend remembers of each token from training."""
        self.listings: dict[str, Ints] = {}
        self.stems = self.columns[lexicon.STEM].copy()

        given = batch.given if masks_given else batch.given[np.arange(0)]
        owner, inside = expand(given.first, given.last + 1)
        self.columns[:, inside] = self.type_keys[given.type[owner]]
        self.given = np.zeros(count + 1, bool)
        self.given[inside] = True
        # A unit is a given span or any other token. Neighbours are counted in units.
        self.opens_unit = ~covered(count, given.first + 1, given.last + 1)
        starts = np.append(np.flatnonzero(self.opens_unit), count)
        self.unit = np.cumsum(self.opens_unit) - 1
        self.before = self.within_sentence(starts[self.unit] - 1)
        self.after = self.within_sentence(starts[self.unit + 1])

    def within_sentence(self, neighbour: Ints) -> Ints:
        sentence = self.batch.sentence
        same = np.append(sentence, -1)[neighbour] == sentence
        return np.append(np.where(same, neighbour, self.edge), self.edge)

    @cached_property
    def glued(self) -> Ints:
        """Whether a token touches the one before it (1), the one after it (2), or both (3)."""
        touch = self.batch.start[1:] == self.batch.end[:-1]
        glued = np.zeros(self.edge + 1, np.int64)
        glued[1:-1] += touch
        glued[:-2] += 2 * touch
        return glued

    @cached_property
    def words(self) -> Sequences:
        return Sequences(self.columns[lexicon.WORD, :-1], self.opens_unit)

    @cached_property
    def spellings(self) -> Sequences:
        return Sequences(self.stems[:-1])

    def nearest(self, marked: Mask, forwards: bool) -> Ints:
        """For each token, the closest marked token on one side of it in its sentence."""
        places = np.append(np.flatnonzero(marked[: self.edge]), self.edge)
        index = np.searchsorted(places, np.arange(self.edge), "right" if forwards else "left")
        return self.within_sentence(places[index if forwards else index - 1])

    @cached_property
    def given_neighbours(self) -> tuple[Ints, Ints]:
        return self.nearest(self.given, False), self.nearest(self.given, True)

    @cached_property
    def content_neighbours(self) -> tuple[Ints, Ints]:
        content = (self.columns[lexicon.FUNCTION] == 0) | self.given
        return self.nearest(content, False), self.nearest(content, True)

    def listed(self, gazetteer: str) -> Ints:
        if gazetteer not in self.listings:
            self.listings[gazetteer] = np.append(self.lexicon.listed(gazetteer, self.stems[:-1]), 0)
        return self.listings[gazetteer]

    def bag(self, start: Ints, stop: Ints, column: Column, kept: Mask | None = None) -> Bag:
        rows, tokens = expand(start, stop)
        wanted = (self.opens_unit if kept is None else kept)[tokens]
        return Bag(rows[wanted], column[tokens[wanted]])

    def all(self) -> Tokens:
        return Tokens(self, np.arange(self.edge))


class Tokens:
    """One token for each row of a feature table."""

    def __init__(self, text: Text, index: Ints) -> None:
        self.text, self.index = text, index

    def column(self, which: int) -> Column:
        return np.asarray(self.text.columns[which].take(self.index))

    @cached_property
    def word(self) -> Column:
        """In lower case, with every digit as 0."""
        return self.column(lexicon.WORD)

    @cached_property
    def stem(self) -> Column:
        return self.column(lexicon.STEM)

    @cached_property
    def shape(self) -> Column:
        return self.column(lexicon.SHAPE)

    @property
    def prefix(self) -> Column:
        return self.column(lexicon.PREFIX)

    @property
    def suffix(self) -> Column:
        return self.column(lexicon.SUFFIX)

    @property
    def ending(self) -> Column:
        return self.column(lexicon.ENDING)

    @cached_property
    def word_class(self) -> Column:
        """A function word itself, or another word's case and ending: a rough part of speech."""
        return self.column(lexicon.CLASS)

    @property
    def spelling(self) -> Column:
        """The word itself, also within a given span."""
        return np.asarray(self.text.spelling[self.index])

    @cached_property
    def glued(self) -> Ints:
        return self.text.glued[self.index]

    @cached_property
    def familiarity(self) -> Ints:
        return self.text.familiarity[self.index]

    def listed(self, gazetteer: str) -> Ints:
        return self.text.listed(gazetteer)[self.index]

    @property
    def listed_as_sought(self) -> Ints:
        return self.listed(self.text.sought) if self.text.sought else 0 * self.index

    @cached_property
    def before(self) -> Tokens:
        return Tokens(self.text, self.text.before[self.index])

    @cached_property
    def after(self) -> Tokens:
        return Tokens(self.text, self.text.after[self.index])

    @cached_property
    def content_before(self) -> Tokens:
        return Tokens(self.text, self.text.content_neighbours[0][self.index])

    @cached_property
    def content_after(self) -> Tokens:
        return Tokens(self.text, self.text.content_neighbours[1][self.index])

    @cached_property
    def given_before(self) -> Tokens:
        return Tokens(self.text, self.text.given_neighbours[0][self.index])

    @cached_property
    def given_after(self) -> Tokens:
        return Tokens(self.text, self.text.given_neighbours[1][self.index])

    def distance(self, other: Tokens) -> Ints:
        unit = self.text.unit
        apart = np.abs(unit.take(self.index, mode="clip") - unit.take(other.index, mode="clip"))
        return size(np.where(other.index == self.text.edge, FAR, apart))

    def stems_before(self, count: int) -> Bag:
        low = self.text.batch.bounds[self.text.batch.sentence[self.index]]
        stems = self.text.columns[lexicon.STEM]
        return self.text.bag(np.maximum(low, self.index - count), self.index, stems)

    def stems_after(self, count: int) -> Bag:
        high = self.text.batch.bounds[self.text.batch.sentence[self.index] + 1]
        stems = self.text.columns[lexicon.STEM]
        return self.text.bag(self.index + 1, np.minimum(high, self.index + count + 1), stems)

    @property
    def parsed(self) -> bool:
        """Whether a parser ran. The next three need one."""
        return self.text.parse is not None

    @property
    def tag(self) -> Column:
        assert self.text.parse
        return self.text.parse.tags[self.index]

    @property
    def dependency(self) -> Column:
        assert self.text.parse
        return self.text.parse.dependencies[self.index]

    @cached_property
    def governor(self) -> Tokens:
        assert self.text.parse
        return Tokens(self.text, self.text.parse.governors[self.index])
