"""A complete backend in one class. It remembers phrases, and how often each distance is a link.

It imports nothing of derec's. From this folder:

    derec compare ../reviews/schema.xml ../reviews/train --backend memory.Memory --backend linear
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np


class Memory:
    @dataclass(frozen=True)
    class Settings:
        longest: int = 4
        """The most tokens that a span may have."""

    def __init__(self, task: Any, settings: Settings) -> None:
        self.longest = settings.longest
        self.phrases: dict[str, list[tuple[int, float]]] = {}
        self.rates = np.zeros((0, 0))

    def fit(self, training: Any) -> None:
        examples = training.examples
        stretches = {
            (first, last): phrase for first, last, phrase in self.stretches(examples.batch)
        }
        seen = Counter(stretches.values())
        marked = Counter(
            (stretches[first, last], kind)
            for first, last, kind in examples.spans[examples.spans.given < 0].triples()
            if (first, last) in stretches
        )
        for (phrase, kind), count in marked.items():
            self.phrases.setdefault(phrase, []).append((kind, count / seen[phrase]))

        pairs = examples.pairs(examples.spans)
        rows = np.eye(21)[:, distances(examples.spans, pairs)]
        self.rates = (
            rows @ examples.link_targets(examples.spans, pairs) / (rows @ pairs.legal + 0.5)
        )

    def score_spans(self, batch: Any) -> Any:
        found = [
            (first, last, kind, chance)
            for first, last, phrase in self.stretches(batch)
            for kind, chance in self.phrases.get(phrase, ())
        ]
        return np.array(found).reshape(-1, 4).T

    def score_links(self, batch: Any, spans: Any, pairs: Any) -> Any:
        both_right = spans.score[pairs.anchor] * spans.score[pairs.filler]
        return self.rates[distances(spans, pairs)] * both_right[:, None]

    def save(self) -> dict[str, Any]:
        return {"phrases": self.phrases, "rates": self.rates}

    def load(self, state: Mapping[str, Any]) -> None:
        self.phrases, self.rates = state["phrases"], state["rates"]

    def stretches(self, batch: Any) -> Iterator[tuple[int, int, str]]:
        for start, stop in zip(batch.bounds.tolist(), batch.bounds[1:].tolist(), strict=False):
            for first in range(start, stop):
                for last in range(first, min(first + self.longest, stop)):
                    yield first, last, " ".join(batch.words[first : last + 1]).lower()


def distances(spans: Any, pairs: Any) -> Any:
    return np.clip(spans.first[pairs.filler] - spans.first[pairs.anchor], -10, 10) + 10
