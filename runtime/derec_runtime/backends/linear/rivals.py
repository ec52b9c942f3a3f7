"""A second look at each link, beside the links that compete with it or support it."""

import numpy as np

from ...tables import Floats, Ints, Pairs, Spans, sigmoid
from ..classic.columns import Amount, Features, binned, both
from ..classic.weights import Hashed

HOPELESS = -4.5
"""Links under these log-odds take no part."""


class Contest:
    """The plausible links, each with a pair, a label and the log-odds from its own features."""

    def __init__(self, spans: Spans, pairs: Pairs, logits: Floats, heads: Ints) -> None:
        self.spans = spans
        self.pair, self.label = np.nonzero(pairs.legal & (logits > HOPELESS)[:, heads])
        self.head = heads[self.label]
        self.heads = len(heads)
        self.anchor, self.filler = pairs.anchor[self.pair], pairs.filler[self.pair]
        self.logit = logits[self.pair, self.head]
        self.chance = sigmoid(self.logit)
        self.ranked = np.argsort(-self.logit, kind="stable")

    def best_other(self, group: Ints) -> Floats:
        """The highest chance among the other links of each link's group."""
        order = self.ranked[np.argsort(group[self.ranked], kind="stable")]
        leads = np.diff(group[order], prepend=-1) != 0
        chance = self.chance[order]
        runner_up = np.append(np.where(leads, 0, chance)[1:], 0)
        leader = chance[leads][np.cumsum(leads) - 1]
        best = np.empty_like(chance)
        best[order] = np.where(leads, runner_up[: len(leads)], leader)
        return best

    def best_of_span(self, end: Ints) -> Floats:
        best = np.zeros(len(self.spans), self.chance.dtype)
        np.maximum.at(best, end, self.chance)
        return best

    def reverse(self) -> Floats:
        """The highest chance of a link the other way between the same two spans."""
        low, high = np.minimum(self.anchor, self.filler), np.maximum(self.anchor, self.filler)
        couple = np.unique(low * len(self.spans) + high, return_inverse=True)[1]
        side = 2 * couple + (self.anchor < self.filler)
        best = np.zeros(2 * len(couple), self.chance.dtype)
        np.maximum.at(best, side, self.chance)
        return np.asarray(best[side ^ 1])

    def features(self) -> Hashed:
        outgoing, incoming = self.best_of_span(self.anchor), self.best_of_span(self.filler)
        anchor_place, filler_place = self.spans.last[self.anchor], self.spans.last[self.filler]
        same_slot = self.best_other(self.anchor * self.heads + self.head)
        same_filler = self.best_other(self.filler * self.heads + self.head)
        rivals = {
            "same slot": same_slot,
            "same filler": same_filler,
            "same anchor": self.best_other(self.anchor),
            "same pair": self.best_other(self.pair),
            "same tokens": self.best_other(anchor_place * 2**31 + filler_place),
            "reverse": self.reverse(),
            "filler as anchor": outgoing[self.filler],
            "anchor as filler": incoming[self.anchor],
        }
        filler_type = self.spans.type[self.filler]
        features: Features = {
            "log-odds": Amount(2 * self.logit),
            "label": self.label,
            "label, filler type": both(self.label, filler_type),
            "best": both(self.head, self.chance > same_slot, self.chance > same_filler),
        }
        for name, chance in rivals.items():
            level = binned(chance, 0.01, 0.1, 0.25, 0.5, 0.75)
            features[f"{name}, chance"] = Amount(2 * chance)
            features[f"{name}, ahead"] = both(self.head, chance > self.chance)
            features[name] = both(self.head, level, self.spans.given[self.filler] < 0)
        return Hashed(features, len(self.logit))
