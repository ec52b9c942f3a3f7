"""A BIO chain CRF: NumPy runs it over all of a batch's sentences at once.

Tag 0 is outside. Kind `k` begins with tag `2k + 1` and continues with tag `2k + 2`.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...tables import Floats, Ints, Spans, expand
from .weights import Hashed, Weights

IMPOSSIBLE = -30.0


class Lattice:
    """Tokens rearranged by their place in the sentence, so that each step is one slice.

    The longest sentences come first, so the sentences that reach a step lead the step before.
    """

    def __init__(self, bounds: Ints) -> None:
        lengths = np.diff(bounds)
        ranked = np.argsort(-lengths, kind="stable")
        alive = np.cumsum(np.bincount(lengths)[:0:-1])[::-1]
        place, rank = expand(np.zeros_like(alive), alive)
        self.tokens = bounds[ranked[rank]] + place
        self.rows = np.empty_like(self.tokens)
        self.rows[self.tokens] = np.arange(len(self.tokens))
        starts = [0, *np.cumsum(alive).tolist()]
        self.opening = slice(0, starts[1])
        self.steps = [
            (slice(a, a + c - b), slice(b, c))
            for a, b, c in zip(starts, starts[1:], starts[2:], strict=False)
        ]
        self.closes = np.zeros(len(self.tokens), bool)
        self.closes[bounds[1:] - 1] = True


@dataclass(frozen=True)
class CRF:
    weights: Weights
    transitions: Floats

    def emissions(self, features: Hashed, lattice: Lattice, fold: Ints | None = None) -> Floats:
        scores = self.weights(features, fold).astype(np.float64)
        scores[lattice.tokens[lattice.opening], 2::2] = IMPOSSIBLE
        return scores

    def likely_spans(self, scores: Floats, lattice: Lattice, least: float) -> Spans:
        """Every span whose marginal probability is at least `least`."""
        step = np.exp(self.transitions)
        emit = np.exp(scores - scores.max(axis=1, keepdims=True))[lattice.tokens]
        ones = np.ones((len(step), 1))
        # Going backwards gives each tag's chance after each tag; going forwards multiplies them.
        ahead, behind = emit.copy(), np.ones_like(emit)
        for earlier, later in reversed(lattice.steps):
            ahead[later] /= ahead[later] @ ones
            behind[earlier] = ahead[later] @ step.T
            ahead[earlier] *= behind[earlier]
        marginal = ahead / (ahead @ ones)
        for earlier, later in lattice.steps:
            marginal[later] = (marginal[earlier] / behind[earlier]) @ step * ahead[later]
        ahead, behind, marginal = ahead[lattice.rows], behind[lattice.rows], marginal[lattice.rows]

        first, kind = np.nonzero(marginal[:, 1::2] >= least)
        last, tag = first, 2 * kind + 1
        chance = marginal[first, tag]
        found = [Spans.of([], [], [], [])]
        while len(first):
            inside, following = 2 * kind + 2, np.minimum(last + 1, len(scores) - 1)
            goes_on = step[tag, inside] * ahead[following, inside] / behind[last, tag]
            goes_on[lattice.closes[last]] = 0
            found.append(Spans.of(first, last, kind, chance * (1 - goes_on)))
            chance = chance * goes_on
            live = chance >= least
            first, last, kind, tag, chance = (
                x[live] for x in (first, last + 1, kind, inside, chance)
            )
        spans = Spans.merge(found)
        return spans[spans.score >= least]

    def best_spans(self, scores: Floats, lattice: Lattice) -> Spans:
        """The spans on each sentence's best path (Viterbi), with a score of 1."""
        best = scores[lattice.tokens]
        for earlier, later in lattice.steps:
            best[later] += (best[earlier, :, None] + self.transitions).max(axis=1)
        path = best.argmax(axis=1)
        for earlier, later in reversed(lattice.steps):
            path[earlier] = (best[earlier] + self.transitions.T[path[later]]).argmax(axis=1)
        tags = path[lattice.rows]
        first = np.flatnonzero(tags % 2 == 1)
        stops = np.append(np.flatnonzero((tags == 0) | (tags % 2 == 1)), len(tags))
        last = stops[np.searchsorted(stops, first, "right")] - 1
        return Spans.of(first, last, tags[first] // 2, np.ones(len(first)))

    def averaged(self, least: float = 0.0) -> CRF:
        return CRF(self.weights.averaged(least), self.transitions)

    def save(self, name: str) -> dict[str, Any]:
        return {**self.weights.save(name), f"{name}.transitions": self.transitions}

    @classmethod
    def load(cls, state: Mapping[str, Any], name: str) -> CRF:
        return cls(Weights.load(state, name), state[f"{name}.transitions"])
