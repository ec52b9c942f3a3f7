"""How far an F1 can be trusted. The unit is the document, as its frames are not independent."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from derec_runtime.scoring import Counts

RESAMPLES = 2_000
SHUFFLES = 9_999

Array = NDArray[np.float64]


def as_array(counts: Sequence[Counts]) -> Array:
    rows = [(one.gold, one.predicted, one.gold_matched, one.predicted_matched) for one in counts]
    return np.array(rows, float).reshape(-1, 4)


def f1(totals: Array) -> Array:
    gold, predicted, gold_matched, predicted_matched = totals.T
    recall, precision = gold_matched / gold.clip(1), predicted_matched / predicted.clip(1)
    return np.asarray(2 * precision * recall / (precision + recall).clip(1e-12))


def interval(counts: Sequence[Counts], seed: int) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of F1, from each document's counts."""
    rows, random = as_array(counts), np.random.default_rng(seed)
    totals = [
        rows[random.integers(len(rows), size=len(rows))].sum(axis=0) for _ in range(RESAMPLES)
    ]
    low, high = np.quantile(f1(np.array(totals)), [0.025, 0.975])
    return float(low), float(high)


def paired_test(
    first: Sequence[Counts], second: Sequence[Counts], seed: int
) -> tuple[float, float]:
    """The difference in F1, and its two-sided p by approximate randomisation.

    If the two systems were equally good, swapping their results on any documents would give a
    difference this large just as often.
    """
    a, b = as_array(first), as_array(second)
    gap, random = b - a, np.random.default_rng(seed)
    swapped = np.array([(random.random(len(a)) < 0.5) @ gap for _ in range(SHUFFLES)])
    difference = float(f1(a.sum(axis=0)) - f1(b.sum(axis=0)))
    chance = np.abs(f1(a.sum(axis=0) + swapped) - f1(b.sum(axis=0) - swapped))
    return difference, (int((chance >= abs(difference) - 1e-12).sum()) + 1) / (SHUFFLES + 1)
