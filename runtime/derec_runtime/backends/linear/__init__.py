"""The default backend: CRFs propose spans, and logistic regressions judge all else."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta

from ...tables import Ints, text_numbers
from ...task import Task
from ..classic.probe import FeatureSet, feature_digests
from ..protocol import Training
from .scorer import Parts, Scorer

Positive = Annotated[float, Meta(gt=0, le=1e6)]


class Linear(Scorer):
    @dataclass(frozen=True)
    class Settings:
        parser: str = ""
        """A spaCy pipeline whose dependency parse adds features."""
        regularisation: Positive = 1.0
        """Higher values keep the weights smaller, which suits noisy annotation."""
        iterations: Annotated[int, Meta(ge=1, le=10_000)] = 40
        """Of each CRF's training."""

    def __init__(self, task: Task, settings: Settings, features: FeatureSet) -> None:
        super().__init__(task, features, settings.parser)
        self.settings = settings

    def fit(self, training: Training) -> None:
        texts = training.examples.batch.texts
        self.cross_fit(training, text_numbers(texts) % training.folds)

    def cross_fit(self, training: Training, folds: Ints) -> Scorer:
        from .learning import learn

        held_out = Scorer(self.task, self.features, self.settings.parser, folds)
        learn(held_out, training, self.settings.regularisation, self.settings.iterations)
        self.parts = held_out.parts.averaged()
        return held_out

    def describe(self) -> dict[str, str]:
        return feature_digests(self.task, self.features, parsed=bool(self.settings.parser))

    def save(self) -> dict[str, Any]:
        return self.parts.save()

    def load(self, state: Mapping[str, Any]) -> None:
        self.parts = Parts.load(state)
