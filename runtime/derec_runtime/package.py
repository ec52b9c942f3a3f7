"""A generated package's two ways to an extractor: loading a model, and training one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from . import tokenizer
from .backend import BackendChoice
from .errors import Error
from .extractor import Extractor
from .fingerprint import describe, differences
from .gold import Input, read_gold
from .model import Model, read_model
from .task import Task

Corpus = Iterable[Input] | str | Path


@dataclass(frozen=True)
class Package:
    task: Task
    backend: BackendChoice
    bundled: Path

    @property
    def command(self) -> str:
        return self.task.package.replace("_", "-")

    def load(self, model: str | Path | None = None) -> Extractor:
        """Load the bundled model, or the one in the folder `model`."""
        if model is None and not self.bundled.is_dir():
            raise Error(
                f"{self.task.package} has no bundled model. Train one with"
                f" `{self.command} train CORPUS -o MODEL`, then name it with --model MODEL"
            )
        folder = self.bundled if model is None else Path(model)
        stored, state = read_model(folder)
        if stored.backend != self.backend.name:
            found = [f"its backend is {stored.backend}, and the package's is {self.backend.name}"]
        else:
            backend = self.build(self.backend.settings(stored.settings))
            # A package may know more features than a model uses, but none may differ.
            present = self.fingerprint(backend, only=stored.fingerprint)
            found = differences(stored.fingerprint, present)
        if found:
            lines = [*found[:8], *[f"and {len(found) - 8} more"] * (len(found) > 8)]
            raise Error("\n  ".join([f"{folder}: the model does not fit this package:", *lines]))
        try:
            backend.load(state)
        except KeyError as error:
            raise Error(f"{folder}: the model is damaged: {error} is missing") from None
        return Extractor(self.task, backend, stored)

    def train(
        self,
        corpus: Corpus,
        *,
        dev: Corpus | None = None,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
        format: str | None = None,
        encoding: str = "utf-8",
        progress: Callable[[str], None] = lambda step: None,
    ) -> Extractor:
        """Train on annotated files, folders or documents.

        Thresholds are tuned on `dev` or, without it, on documents held out from `corpus`.
        """
        from .training import train

        chosen = self.backend.settings(settings or {})
        backend = self.build(chosen)
        blank = Model(
            backend=self.backend.name,
            settings=asdict(chosen),
            seed=seed,
            fingerprint=self.fingerprint(backend),
        )
        progress("reading")
        schema = self.task.schema
        gold = read_gold(corpus, schema, format=format, encoding=encoding)
        held_out = None if dev is None else read_gold(dev, schema, format=format, encoding=encoding)
        trained = train(self.task, lambda: self.build(chosen), blank, gold, held_out, progress)
        return Extractor(self.task, *trained)

    def build(self, settings: Any) -> Any:
        return self.backend.kind(self.task, settings, *self.backend.arguments)

    def fingerprint(self, backend: Any, only: Mapping[str, str] | None = None) -> dict[str, str]:
        lines = describe(self.task.schema)
        for name, entries in sorted(self.task.gazetteers.items()):
            digest = sha256("\n".join(entries).encode()).hexdigest()[:12]
            lines[f'the gazetteer of "{name}"'] = f"{len(entries)} entries, hash {digest}"
        lines["the tokenizer"] = (
            "the backend's" if hasattr(backend, "tokenize") else tokenizer.RULES
        )
        features: dict[str, str] = getattr(backend, "describe", dict)()
        return lines | {
            name: value for name, value in features.items() if only is None or name in only
        }
