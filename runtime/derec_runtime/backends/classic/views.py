"""Spans, pairs and groups as the generated features see them."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...tables import Floats, Ints, Mask, Spans, covered
from . import lexicon
from .columns import Bag, Column, Sequences, key, log_odds, size
from .tokens import Text, Tokens

if TYPE_CHECKING:
    from .syntax import Paths

CONFIDENT = 0.35
"""A span this likely is a landmark in the context of others."""
LONGEST_BAG = 24


class Scene:
    """A text with a table of spans. `triggers` tells, for each type, whether it is a trigger."""

    def __init__(self, text: Text, spans: Spans, triggers: Mask) -> None:
        self.text, self.spans, self.triggers = text, spans, triggers

    def rows(self, rows: Ints) -> SpanRows:
        return SpanRows(self, rows)

    @cached_property
    def landmarks(self) -> Spans:
        """The confident spans, the best last, so that it wins where several start at a token."""
        found = self.spans[self.spans.score >= CONFIDENT]
        return found[np.argsort(found.score, kind="stable")]

    @cached_property
    def starts(self) -> Ints:
        """The type of the landmark that starts at each token, or -1."""
        types = np.full(self.text.edge, -1)
        types[self.landmarks.first] = self.landmarks.type
        return types

    @cached_property
    def in_landmark(self) -> Mask:
        return covered(self.text.edge, self.landmarks.first, self.landmarks.last + 1)

    @cached_property
    def roles(self) -> Column:
        """A landmark's type at its first token, with all triggers alike; elsewhere the class."""
        roles = np.where(self.triggers, np.uint64(key("<>")), self.text.type_keys)
        return np.where(self.starts >= 0, roles[self.starts], self.text.columns[lexicon.CLASS, :-1])

    @cached_property
    def is_function(self) -> Mask:
        return np.asarray((self.text.columns[lexicon.FUNCTION, :-1] == 1) & ~self.in_landmark)

    @cached_property
    def skeleton(self) -> Sequences:
        """Landmarks, function words and punctuation."""
        return Sequences(self.roles, (self.starts >= 0) | self.is_function)

    @cached_property
    def outline(self) -> Sequences:
        """The skeleton, with a mark for each run of other words."""
        other = ~self.is_function & ~self.in_landmark
        repeated = other & np.append(False, other[:-1])
        repeated[self.text.batch.bounds[:-1]] = False
        marks = np.where(other, np.uint64(1), self.roles)
        return Sequences(marks, (self.starts >= 0) | self.is_function | (other & ~repeated))

    @cached_property
    def classes(self) -> Sequences:
        return Sequences(self.roles, (self.starts >= 0) | ~self.in_landmark)

    @cached_property
    def landmark_roles(self) -> Sequences:
        return Sequences(self.roles, self.starts >= 0)

    @cached_property
    def trigger_roles(self) -> Sequences:
        return Sequences(self.roles, (self.starts >= 0) & self.triggers[self.starts])

    @cached_property
    def by_type(self) -> Ints:
        return np.sort(self.landmarks.type * (self.text.edge + 1) + self.landmarks.first)

    def count_of_type(self, types: Ints, start: Ints, stop: Ints) -> Ints:
        base = types * (self.text.edge + 1)
        return np.searchsorted(self.by_type, base + stop) - np.searchsorted(
            self.by_type, base + start
        )


class SpanRows:
    """One span for each row of a feature table."""

    def __init__(self, scene: Scene, rows: Ints) -> None:
        self.scene, self.text = scene, scene.text
        self.spans = scene.spans[rows]
        self.first = Tokens(self.text, self.spans.first)
        self.last = Tokens(self.text, self.spans.last)
        self.before, self.after = self.first.before, self.last.after

    @cached_property
    def type(self) -> Column:
        return self.text.type_keys[self.spans.type]

    @cached_property
    def role(self) -> Column:
        """The type, with all triggers alike."""
        return np.where(self.scene.triggers[self.spans.type], np.uint64(0), self.type)

    @property
    def score(self) -> Floats:
        return self.spans.score

    @property
    def log_odds(self) -> Floats:
        return log_odds(self.spans.score)

    @cached_property
    def phrase(self) -> Column:
        return self.text.words.whole(self.spans.first, self.spans.last + 1)

    @cached_property
    def spelling(self) -> Column:
        """The stems, also of a given span."""
        return self.text.spellings.whole(self.spans.first, self.spans.last + 1)

    @cached_property
    def length(self) -> Ints:
        return size(self.spans.last - self.spans.first)

    def inside(self, which: int) -> Bag:
        return self.text.bag(self.spans.first, self.spans.last + 1, self.text.columns[which])

    @property
    def words(self) -> Bag:
        return self.inside(lexicon.WORD)

    @property
    def stems(self) -> Bag:
        return self.inside(lexicon.STEM)

    @property
    def classes(self) -> Bag:
        return self.inside(lexicon.CLASS)

    @cached_property
    def sentence_bounds(self) -> tuple[Ints, Ints]:
        batch = self.text.batch
        sentence = batch.sentence[self.spans.first]
        return batch.bounds[sentence], batch.bounds[sentence + 1]

    def skeleton_before(self, length: int) -> Column:
        return self.scene.skeleton.tail(self.sentence_bounds[0], self.spans.first, length)

    def skeleton_after(self, length: int) -> Column:
        return self.scene.skeleton.head(self.spans.last + 1, self.sentence_bounds[1], length)

    def outline_before(self, length: int) -> Column:
        return self.scene.outline.tail(self.sentence_bounds[0], self.spans.first, length)

    def outline_after(self, length: int) -> Column:
        return self.scene.outline.head(self.spans.last + 1, self.sentence_bounds[1], length)


class PairRows:
    """Two spans for each row of a feature table, and what lies between them."""

    def __init__(self, anchor: SpanRows, filler: SpanRows) -> None:
        self.scene, self.text = anchor.scene, anchor.text
        self.anchor, self.filler = anchor, filler
        a, b = anchor.spans, filler.spans
        self.start = np.minimum(a.last, b.last) + 1
        self.stop = np.maximum(np.maximum(a.first, b.first), self.start)
        self.forwards = a.last < b.first
        sentence = self.text.batch.sentence
        self.sentences_apart = np.abs(sentence[a.first] - sentence[b.first])

    @cached_property
    def direction(self) -> Ints:
        """Which comes first or how they overlap, and whether they share a sentence."""
        a, b = self.anchor.spans, self.filler.spans
        overlap = 5 + 3 * np.sign(a.first - b.first) + np.sign(a.last - b.last) + 3
        order = self.forwards + 2 * (self.sentences_apart > 0)
        return np.asarray(np.where(self.forwards | (b.last < a.first), order, overlap))

    @cached_property
    def tokens_between(self) -> Ints:
        return self.text.words.count(self.start, self.stop)

    @cached_property
    def distance(self) -> Ints:
        return size(self.tokens_between)

    @cached_property
    def words(self) -> Column:
        return self.text.words.whole(self.start, self.stop)

    @cached_property
    def skeleton(self) -> Column:
        return self.scene.skeleton.whole(self.start, self.stop)

    @cached_property
    def outline(self) -> Column:
        return self.scene.outline.whole(self.start, self.stop)

    @property
    def classes(self) -> Column:
        return self.scene.classes.whole(self.start, self.stop)

    @property
    def landmarks(self) -> Column:
        return self.scene.landmark_roles.whole(self.start, self.stop)

    def skeleton_at_anchor(self, length: int) -> Column:
        return self.end_of(self.scene.skeleton, self.forwards, length)

    def skeleton_at_filler(self, length: int) -> Column:
        return self.end_of(self.scene.skeleton, ~self.forwards, length)

    def end_of(self, sequences: Sequences, at_start: Mask, length: int) -> Column:
        head = sequences.head(self.start, self.stop, length)
        return np.where(at_start, head, sequences.tail(self.start, self.stop, length))

    @cached_property
    def spans_between(self) -> Ints:
        return size(self.scene.landmark_roles.count(self.start, self.stop))

    @cached_property
    def triggers_between(self) -> Ints:
        return np.minimum(self.scene.trigger_roles.count(self.start, self.stop), 3)

    def between_like(self, span: SpanRows) -> Ints:
        """How many landmarks between the two have the type of `span`."""
        return np.minimum(self.scene.count_of_type(span.spans.type, self.start, self.stop), 3)

    def skeleton_bag(self) -> Bag:
        kept = (self.scene.starts >= 0) | self.scene.is_function
        return self.text.bag(self.start, self.near_stop, self.scene.roles, kept)

    def content_bag(self) -> Bag:
        kept = ~self.scene.is_function & ~self.text.given[:-1]
        return self.text.bag(self.start, self.near_stop, self.text.columns[lexicon.STEM], kept)

    def word_bag(self) -> Bag:
        """Every word between the two, however far apart they are."""
        return self.text.bag(self.start, self.stop, self.text.columns[lexicon.WORD])

    @cached_property
    def near_stop(self) -> Ints:
        """Far apart, what lies between says little and costs much, so those bags are empty."""
        near = (self.tokens_between <= LONGEST_BAG) & (self.sentences_apart == 0)
        return np.where(near, self.stop, self.start)

    @property
    def parsed(self) -> bool:
        return self.text.parse is not None

    @cached_property
    def path(self) -> Paths:
        """The shortest dependency path from the anchor to the filler. It needs a parser."""
        assert self.text.parse
        return self.text.parse.paths(self.anchor.spans, self.filler.spans)
