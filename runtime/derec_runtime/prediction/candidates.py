"""The pairs of spans that a backend is asked about, and the pairs of links."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import combinations

import numpy as np

from ..schema import Window
from ..tables import Batch, Groups, Ints, Mask, Pairs, Spans, expand, ints
from ..task import Task
from .decoding import Link

NEAREST = 40
"""How many possible fillers an anchor considers on each side."""
LEAST, LEAST_APART = 0.01, 0.3
"""How likely two spans must be together to make a pair, within a sentence and across."""
MOST_LINKS = 30
"""Of one anchor, where every two of them must be scored for grouping."""
WHOLE_DOCUMENT = 2**31


class PairFilter:
    """The package's link rules as tables, with a row a span type and a column a label."""

    def __init__(self, task: Task, window: int, fragmented: Collection[str] = ()) -> None:
        def table(columns: Iterable[Collection[str]]) -> Mask:
            rows = [[name in column for name in task.span_types] for column in columns]
            return np.array(rows, bool).T

        self.anchors = table([*(rule.anchors for rule in task.links), fragmented])
        self.fillers = table([*(rule.fillers for rule in task.links), fragmented])
        self.bare = np.array([*(rule.slot is None for rule in task.links), False])
        self.windows = ints([*(sentences(rule.window, window) for rule in task.links), 0])
        # Anchor types that take the same fillers are searched together.
        partners = self.anchors.astype(np.float32) @ self.fillers.T > 0
        self.partners, self.search = np.unique(partners, axis=0, return_inverse=True)

    def __call__(self, batch: Batch, spans: Spans) -> Pairs:
        """The legal pairs in the order of their anchors. `spans` is in the order of the text."""
        anchor, filler = self.neighbours(batch, spans)
        sentence = batch.sentence[spans.first]
        apart = np.abs(sentence[anchor] - sentence[filler])
        both_right = spans.score[anchor] * spans.score[filler]
        likely = (both_right >= np.where(apart, LEAST_APART, LEAST)) | (anchor == filler)
        anchor, filler, apart = anchor[likely], filler[likely], apart[likely]
        legal = self.anchors[spans.type[anchor]] & self.fillers[spans.type[filler]]
        legal &= apart[:, None] <= self.windows
        legal[:, -1] &= spans.type[anchor] == spans.type[filler]
        legal[:, -1] &= spans.last[anchor] + 1 < spans.first[filler]
        itself = anchor == filler
        legal[itself] = self.anchors[spans.type[anchor[itself]]] & self.bare
        rows = np.flatnonzero(legal.any(axis=1))
        return Pairs(anchor, filler, legal)[rows[np.lexsort((filler[rows], anchor[rows]))]]

    def neighbours(self, batch: Batch, spans: Spans) -> tuple[Ints, Ints]:
        """Each span with itself, and with the nearest spans that could fill one of its slots."""
        # Documents lie so far apart on this scale that no window reaches from one to the next.
        place = batch.document[spans.first] * 4 * WHOLE_DOCUMENT + batch.sentence[spans.first]
        reach = (self.anchors * self.windows).max(axis=1)[spans.type]
        search = self.search[spans.type]
        found = [(np.arange(len(spans)), np.arange(len(spans)))]
        for index in np.unique(search).tolist():
            anchors = np.flatnonzero(search == index)
            fillers = np.flatnonzero(self.partners[index][spans.type])
            middle = np.searchsorted(fillers, anchors)
            low = np.searchsorted(place[fillers], (place - reach)[anchors], "left")
            high = np.searchsorted(place[fillers], (place + reach)[anchors], "right")
            owner, row = expand(
                np.maximum(low, middle - NEAREST), np.minimum(high, middle + NEAREST + 1)
            )
            apart = anchors[owner] != fillers[row]
            found.append((anchors[owner[apart]], fillers[row[apart]]))
        anchor, filler = zip(*found, strict=True)
        return np.concatenate(anchor), np.concatenate(filler)


def sentences(window: Window | None, default: int) -> int:
    if window == "document":
        return WHOLE_DOCUMENT
    return default if window is None else min(window, WHOLE_DOCUMENT)


def uncrowded(task: Task, links: list[Link]) -> tuple[list[Link], set[int]]:
    """Where a frame may hold several links, each anchor's best; and the anchors with more."""
    sizes = Counter((link.frame, link.anchor) for link in links)
    crowded = {
        (frame, anchor)
        for (frame, anchor), size in sizes.items()
        if size > MOST_LINKS
        and [slot.maximum for slot in task.schema.frame[frame].linked_slots] != [1]
    }
    if not crowded:
        return links, set()
    kept, taken = [], Counter[tuple[str, int]]()
    for link in sorted(links, key=lambda link: -link.score):
        taken[site := (link.frame, link.anchor)] += 1
        if site not in crowded or taken[site] <= MOST_LINKS:
            kept.append(link)
    return kept, {anchor for _, anchor in crowded}


def sibling_links(task: Task, links: Iterable[Link]) -> tuple[list[tuple[Link, Link]], Groups]:
    """Every two links of one anchor that the cardinalities would let one frame hold."""
    sites = defaultdict(list)
    for link in links:
        if link.slot is not None:
            sites[link.frame, link.anchor].append(link)
    siblings = [
        (left, right)
        for (frame, _), site in sites.items()
        if len(site) > 1
        for left, right in combinations(sorted(site, key=lambda one: (one.filler, one.slot)), 2)
        if left.slot != right.slot or task.schema.frame[frame].slot[left.slot or ""].maximum != 1
    ]
    label = task.label_index
    rows = [
        (a.anchor, a.filler, b.filler, label[a.frame, a.slot], label[b.frame, b.slot])
        for a, b in siblings
    ]
    return siblings, Groups(*ints(rows).reshape(-1, 5).T)
