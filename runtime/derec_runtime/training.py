"""Training, for every backend: hold documents out, fit, tune, and say how it went."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from .finishing import finish
from .backend import CrossFitter, Scorer, Training
from .documents import Document
from .examples import Examples, align
from .gold import Gold
from .habits import Habits, find_abbreviations, find_habits
from .model import Model, Summary
from .pipeline import Pipeline
from .scoring import Report, score
from .scoring.report import table_lines
from .splitting import ENOUGH_DOCUMENTS, split_long
from .task import Task
from .tuning import Tuner

HELD_OUT_SHARE = 0.15
LARGE_CORPUS = 60_000
"""In tokens. Past this, three folds teach as much as five do."""


def train(
    task: Task,
    build: Callable[[], Any],
    model: Model,
    gold: Gold,
    dev: Gold | None,
    progress: Callable[[str], None],
) -> tuple[Any, Model]:
    """Return a fitted backend from `build`, and `model` with what was learned around it."""
    backend = build()
    progress("segmenting")
    documents, habits = survey(task, backend, gold.documents, cut=dev is None)
    documents = [
        documents[i] for i in np.random.default_rng(model.seed).permutation(len(documents))
    ]
    pipeline = Pipeline(task, backend, habits)

    def lesson(some: Sequence[Document]) -> Training:
        batch = pipeline.segment(some, whole=True)
        examples = Examples(task, batch, align(task, some, batch), pipeline.pair_filter)
        folds = min(3 if len(batch.words) > LARGE_CORPUS else 5, len(some))
        return Training(examples, model.seed, folds, progress)

    everything = lesson(documents)
    scorer: Scorer = backend
    if dev or len(documents) == 1:
        backend.fit(everything)
        held_out, method = (dev.documents, "the dev documents") if dev else ([], "")
        batch = pipeline.segment(held_out)
    elif isinstance(backend, CrossFitter):
        scorer = backend.cross_fit(everything, np.arange(len(documents)) % everything.folds)
        held_out, method = documents, f"{everything.folds}-fold cross-validation"
        batch = everything.examples.batch
    else:
        count = max(round(HELD_OUT_SHARE * len(documents)), 1)
        scorer = first = build()
        first.fit(lesson(documents[count:]))
        backend.fit(everything)
        held_out, method = documents[:count], f"{HELD_OUT_SHARE:.0%} of the documents"
        batch = pipeline.segment(held_out)

    progress("tuning thresholds")
    scores = pipeline.score(scorer, held_out, batch)
    tuner = Tuner(pipeline, held_out, scores)
    thresholds = model.thresholds
    if getattr(backend, "tunes", True):
        pipeline = tuner.narrow() if held_out else pipeline
        thresholds = tuner.thresholds()
    calibration = tuner.calibration(thresholds)

    progress("scoring")
    scores = pipeline.within_window(scores)
    predicted = finish(pipeline, scorer, held_out, scores, thresholds, calibration)
    report = score(*numbered(held_out, predicted), task.schema)
    summary = summarise(gold, everything.examples, pipeline)
    summary = replace(summary, covering_window=habits.window, held_out=method)
    if held_out:
        summary = replace(summary, scores=report.to_dict(), table=tables(report))
    return backend, msgspec.structs.replace(
        model,
        habits=pipeline.habits,
        thresholds=thresholds,
        calibration=calibration,
        summary=summary,
    )


def survey(
    task: Task, backend: Any, documents: list[Document], cut: bool = False
) -> tuple[list[Document], Habits]:
    """The corpus's habits, and its documents, cut up if they are too few to hold some out."""
    batch = Pipeline(task, backend, Habits()).segment(documents)
    abbreviations = tuple(find_abbreviations(documents, batch))
    pipeline = Pipeline(task, backend, Habits(abbreviations))
    if abbreviations:
        batch = pipeline.segment(documents)
    habits = find_habits(task, batch, align(task, documents, batch), abbreviations)
    habits = replace(habits, window=getattr(backend, "window", habits.window))
    if cut and len(documents) < ENOUGH_DOCUMENTS:
        documents = split_long(documents, batch)
    return [document for document in documents if document.text.strip()], habits


def numbered(*sides: Sequence[Document]) -> list[list[Document]]:
    """Documents are paired by id, and those from Python may have none."""
    return [[replace(one, id=str(place)) for place, one in enumerate(side)] for side in sides]


def summarise(gold: Gold, examples: Examples, pipeline: Pipeline) -> Summary:
    task, alignment = examples.task, examples.gold
    pairs = pipeline.pair_filter(examples.batch, examples.spans)
    row, label = np.nonzero(examples.link_targets(examples.spans, pairs))
    reached = set(
        zip(pairs.anchor[row].tolist(), pairs.filler[row].tolist(), label.tolist(), strict=True)
    )
    used = [
        frame
        for frame, links in alignment.frames.items()
        if all((x.anchor, x.filler, task.label_index[x.frame, x.slot]) in reached for x in links)
    ]
    beyond = Counter(
        {"frames with a filler out of reach of their anchor": len(alignment.frames) - len(used)}
    )
    unseen = [
        f'frame "{name}"' for name in sorted(task.schema.frame.keys() - {f.type for f in used})
    ]
    learned = {span.type for span in alignment.row} | task.schema.given
    unseen += [f'span "{name}"' for name in sorted(task.schema.span.keys() - learned)]
    return Summary(
        documents=len(gold.documents),
        spans=sum(len(document.spans) for document in gold.documents),
        frames=sum(len(document.frames) for document in gold.documents),
        ignored=dict(sorted(gold.dropped.items())),
        unused=dict(sorted((alignment.dropped + beyond).items())),
        unseen=unseen,
    )


def tables(report: Report) -> str:
    found = {"Frames": report.frames, "Spans": report.spans, "Attributes": report.attributes}
    return "\n\n".join(
        "\n".join(table_lines(title, one)) for title, one in found.items() if one.types
    )
