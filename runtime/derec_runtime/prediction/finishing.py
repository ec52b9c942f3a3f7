"""From scores to finished documents: thresholds, decoding, confidences, attributes and ids."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from warnings import warn

import numpy as np

from ..backends.protocol import AttributeScorer, Scorer
from ..documents import Document, Frame, Span
from .attributes import owner_pairs, set_attributes
from .decoding import Site, decode
from .pipeline import Pipeline, Scores


@dataclass(frozen=True)
class Thresholds:
    span: float = 0.5
    link: float = 0.5
    """For a link that makes a frame, because its slot must have just one filler."""
    optional_link: float = 0.5
    group: float = 0.5
    frame: float = 0.0
    """For a frame's raw score: the product of its links' and its inner frames'."""


@dataclass(frozen=True)
class Calibration:
    """Platt's scaling: a line through the log-odds of a frame's raw score."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, score: float) -> float:
        return round(1 / (1 + math.exp(-self.slope * log_odds(score) - self.intercept)), 4)


def log_odds(score: float) -> float:
    score = min(max(score, 1e-4), 1 - 1e-4)
    return math.log(score / (1 - score))


def decode_sites(pipeline: Pipeline, scores: Scores, thresholds: Thresholds) -> list[Site]:
    task = pipeline.task
    least = {}
    for rule in task.links:
        slot = task.schema.frame[rule.frame].slot.get(rule.slot or "")
        single = slot is None or slot.minimum == slot.maximum == 1
        least[rule.frame, rule.slot] = thresholds.link if single else thresholds.optional_link
    links = [link for link in scores.links if link.score >= least[link.frame, link.slot]]
    apart = {(a, b) for a, b, score in scores.siblings if score < thresholds.group}
    apart |= {(b, a) for a, b in apart}
    return decode(task.schema, task.builders, scores.spans, links, apart, pipeline.nests)


def finish(
    pipeline: Pipeline,
    scorer: Scorer,
    documents: Sequence[Document],
    scores: Scores,
    thresholds: Thresholds,
    calibration: Calibration,
    min_confidence: float = 0.0,
) -> list[Document]:
    owner = scores.batch.document[scores.table.first].tolist()
    frames: list[list[Frame]] = [[] for _ in documents]
    for site in decode_sites(pipeline, scores, thresholds):
        if site.bounded or site.anchor in scores.crowded:
            place = f"{documents[owner[site.anchor]].id or 'text'}: {scores.spans[site.anchor]}"
            warn(f"{place} has too many fillers or frames; kept the best", stacklevel=1)
        for frame in site.frames or ():
            raw, frame.confidence = frame.confidence, calibration(frame.confidence)
            if raw >= thresholds.frame and frame.confidence >= min_confidence:
                frames[owner[site.anchor]].append(frame)

    used = spans_in(frame for some in frames for frame in some)
    least = max(thresholds.span, min_confidence)
    given, dependent = pipeline.task.schema.given, pipeline.habits.dependent
    spans: list[list[Span]] = [[] for _ in documents]
    for row, span in scores.spans.items():
        if span.type not in given and (
            span in used or (span.confidence >= least and span.type not in dependent)
        ):
            spans[owner[row]].append(span)

    if pipeline.task.attribute_labels and isinstance(scorer, AttributeScorer):
        rows = {span: row for row, span in scores.spans.items()}
        known = [span for span in chain(*scores.given, *spans) if span in rows]
        parts: list[Span | Frame] = [*known, *chain(*frames)]
        owners, pairs = owner_pairs(pipeline.task, parts, rows)
        if owners:
            found = np.asarray(scorer.score_attributes(scores.batch, scores.table, pairs))
            set_attributes(pipeline.task, owners, found * pairs.legal)
    return [
        document.with_annotations(*numbered(pipeline, kept + new, found_frames))
        for document, kept, new, found_frames in zip(
            documents, scores.given, spans, frames, strict=True
        )
    ]


def spans_in(frames: Iterable[Frame]) -> set[Span | Frame | None]:
    used: set[Span | Frame | None] = set()
    for frame in frames:
        used.add(frame.trigger)
        used.update(*frame.slots.values())
    return used


def numbered(
    pipeline: Pipeline, spans: list[Span], frames: list[Frame]
) -> tuple[list[Span], list[Frame]]:
    """Give BRAT's ids to all that has none. Given spans keep theirs."""
    taken = {span.id for span in spans}
    numbers = {letter: count(1) for letter in "TER"}
    kinds = pipeline.task.schema.frame
    parts: list[Span | Frame] = [*spans, *frames]
    for part in parts:
        letter = "T" if isinstance(part, Span) else "R" if kinds[part.type].is_relation else "E"
        while not part.id:
            if (name := f"{letter}{next(numbers[letter])}") not in taken:
                part.id = name
    return spans, frames
