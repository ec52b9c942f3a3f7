"""Training and scoring one backend on a list of splits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from time import perf_counter

from derec_runtime.documents import Document
from derec_runtime.errors import Error
from derec_runtime.package import Package
from derec_runtime.scoring import Report
from derec_runtime.terminal import quiet
from derec_runtime.training.summarising import score_in_order


@dataclass(frozen=True)
class Contender:
    name: str
    package: Package
    settings: Mapping[str, str]


@dataclass(frozen=True)
class Split:
    train: list[Document]
    test: list[Document]

    def part(self, share: float) -> "Split":
        """Smaller parts lie within larger ones, so a curve shows only the effect of size."""
        return Split(self.train[: max(round(share * len(self.train)), 1)], self.test)


@dataclass(frozen=True)
class Trial:
    report: Report
    """Over all the splits' test documents."""
    documents: int
    """The mean number of training documents."""
    training_seconds: float
    """The mean over the splits."""
    words_per_second: float


def fold_splits(documents: list[Document], folds: int) -> list[Split]:
    """Documents with the same text share a fold, so that none is tested on its twin."""
    texts = list(dict.fromkeys(document.text for document in documents))
    if len(texts) < folds:
        raise Error(f"{folds} folds need {folds} different documents; the corpus has {len(texts)}")
    fold = {text: place % folds for place, text in enumerate(texts)}
    return [
        Split(
            [one for one in documents if fold[one.text] != held_out],
            [one for one in documents if fold[one.text] == held_out],
        )
        for held_out in range(folds)
    ]


def run_trial(
    contender: Contender,
    splits: Sequence[Split],
    match: str,
    seed: int,
    progress: Callable[[str], None],
) -> Trial:
    predicted: list[Document] = []
    training = predicting = 0.0
    for number, split in enumerate(splits, 1):
        progress(f"{contender.name} on {len(split.train):,} documents, {number} of {len(splits)}")
        started = perf_counter()
        extractor = contender.package.train(
            split.train, seed=seed, settings=contender.settings, progress=quiet
        )
        trained = perf_counter()
        predicted += extractor.pipe(split.test)
        training += trained - started
        predicting += perf_counter() - trained
    gold = [document for split in splits for document in split.test]
    return Trial(
        score_in_order(contender.package.task, gold, predicted, match),
        round(sum(len(split.train) for split in splits) / len(splits)),
        training / len(splits),
        sum(len(document.text.split()) for document in gold) / predicting,
    )
