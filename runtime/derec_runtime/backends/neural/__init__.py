"""One joint model of spans, links, groups and attributes, with two encoders.

PyTorch trains it. Prediction needs only ONNX Runtime and tokenizers.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Annotated, Any

from msgspec import Meta

from ...errors import Error
from ...task import Task
from ..protocol import Training
from .scorer import Scorer

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class NeuralSettings:
    encoder: str = ""
    """A BERT-like model on Hugging Face, or its folder. By default the language decides."""
    epochs: Annotated[int, Meta(ge=0, le=10_000)] = 0
    """0 chooses by the size of the corpus."""
    learning_rate: Annotated[float, Meta(ge=0, le=1)] = 0.0
    """Of the encoder. 0 chooses by its kind and size."""
    quantise: bool = True
    """Whether to try int8 weights. They are kept if they cost under 0.5 F1."""


class Neural(Scorer):
    Settings = NeuralSettings
    recurrent: bool
    refits = False
    transfers = True
    runs = ("rnn", "transformer")
    """Once exported, the two differ only within their graphs, so either can teach the other."""

    def __init__(self, task: Task, settings: NeuralSettings) -> None:
        super().__init__(task)
        self.settings = settings
        self.state: Mapping[str, Any] = {}

    @property
    def encoder(self) -> str:
        default = ENGLISH_ENCODER if self.task.language == "en" else MULTILINGUAL_ENCODER
        return self.settings.encoder or default

    def fit(self, training: Training) -> None:
        if not all(map(find_spec, ("onnx", "torch", "transformers"))):
            raise Error(
                "training this backend needs PyTorch; install the `train` extra, as in"
                f" `pip install './{self.task.package}[train]'` (for derec itself, `neural`)"
            )
        from .learning import learn

        self.load(learn(self.task, training, self.settings, self.encoder, self.recurrent))

    def save(self) -> Mapping[str, Any]:
        return self.state

    def load(self, state: Mapping[str, Any]) -> None:
        self.state = state
        self.use_exported(state)


class Rnn(Neural):
    recurrent = True


class Transformer(Neural):
    recurrent = False
