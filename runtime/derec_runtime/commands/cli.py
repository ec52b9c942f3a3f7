"""An extractor's command: train, predict, evaluate and info."""

import json
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer

from .. import formats
from ..documents import Document
from ..fingerprint import describe
from ..model import check_destination
from ..package import Package
from ..tally import Tally, tally_lines
from ..terminal import new_app, run, say
from .options import Encoding, Examples, Force, From, Json, Match, Matching, To
from .screening import Screen
from .training_options import (
    Dev,
    Resume,
    Seed,
    Set,
    StartFrom,
    Teacher,
    Unlabelled,
    checkpoint_beside,
    parse_settings,
)

ModelOption = Annotated[
    Path | None, typer.Option("--model", help="A model's folder. By default, the bundled model.")
]


class Commands:
    def __init__(self, package: Package) -> None:
        self.package = package

    def train(
        self,
        corpus: Annotated[list[Path], typer.Argument(help="Annotated folders or files.")],
        output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
        dev: Dev = None,
        seed: Seed = 0,
        settings: Set = None,
        start_from: StartFrom = None,
        resume: Resume = False,
        teacher: Teacher = None,
        unlabelled: Unlabelled = None,
        source: From = None,
        encoding: Encoding = "utf-8",
        force: Force = False,
    ) -> None:
        """Train a model on annotated documents."""
        check_destination(output, force)
        with checkpoint_beside(output, resume) as checkpoint:
            extractor = self.package.train(
                corpus,
                dev=dev,
                seed=seed,
                settings=parse_settings(settings),
                format=source,
                encoding=encoding,
                start_from=start_from,
                teacher=teacher,
                unlabelled=unlabelled,
                checkpoint=checkpoint,
            )
            extractor.save(output, force=force)
        print(extractor.model.report())
        say(f"\nSaved. Next: {self.package.command} predict TEXTS --model {output}")

    def predict(
        self,
        inputs: Annotated[list[str], typer.Argument(help="Folders, files, or - for stdin.")],
        output: Annotated[
            Path | None, typer.Option("--output", "-o", help="By default, JSON Lines on stdout.")
        ] = None,
        model: ModelOption = None,
        to: To = None,
        min_confidence: Annotated[
            float, typer.Option(min=0, max=1, help="Leave out what is less certain than this.")
        ] = 0.0,
        source: From = None,
        encoding: Encoding = "utf-8",
        force: Force = False,
    ) -> None:
        """Extract spans and frames from texts."""
        extractor, schema = self.package.load(model), self.package.task.schema
        unread, lost = Tally(), Counter[str]()
        documents = formats.read(inputs, schema, format=source, encoding=encoding, tally=unread)
        # Bad documents are passed over, unless an incomplete result would replace an earlier one.
        screen = Screen(extractor, strict=bool(force and output and output.exists()))
        predicted = counted(extractor.pipe(screen(documents), min_confidence=min_confidence))
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            count = formats.write(
                predicted, output, schema, format=to, force=force, inputs=inputs, lost=lost
            )
        if output:
            say(f"Wrote {count:,} document{'s' * (count != 1)} to {output}.")
        if ignored := unread.dropped + screen.unknown:
            say("\n".join(["These were not read:", *tally_lines(ignored)]))
        if lost:
            say("\n".join(["The output does not hold these as they were:", *tally_lines(lost)]))
        screen.report()

    def evaluate(
        self,
        gold: Annotated[list[Path], typer.Argument(help="Annotated folders or files.")],
        model: ModelOption = None,
        match: Match = Matching.STRICT,
        as_json: Json = False,
        examples: Examples = 0,
        source: From = None,
        encoding: Encoding = "utf-8",
    ) -> None:
        """Predict on annotated documents, and score the result."""
        report = self.package.load(model).evaluate(
            gold, match, examples=examples, format=source, encoding=encoding
        )
        print(json.dumps(report.to_dict(), indent=2, ensure_ascii=False) if as_json else report)

    def info(self, model: ModelOption = None) -> None:
        """Describe the task and the model."""
        package = self.package
        print(f"{package.task.schema.name}\nbackend: {package.backend.name}")
        for name, line in describe(package.task.schema).items():
            print(f"{name}: {line}")
        if model is None and not package.bundled.is_dir():
            print(f"\nNo bundled model. Train one with: {package.command} train CORPUS -o MODEL")
            return
        stored = package.load(model).model
        settings = "".join(f", {key}={value!r}" for key, value in stored.settings.items())
        print(f"\nmodel: format {stored.format}, seed {stored.seed}{settings}\n{stored.report()}")


def counted(documents: Iterable[Document]) -> Iterator[Document]:
    """Pass documents on, and once that has taken a while, say now and then how many are done."""
    due = monotonic() + 3
    for count, document in enumerate(documents, 1):
        if monotonic() > due:
            say(f"Predicting: at document {count:,}")
            due = monotonic() + 10
        yield document


def run_command(package: Package, arguments: list[str] | None = None) -> None:
    app, commands = new_app(), Commands(package)
    app.info.help = f"Extract spans and frames for the task: {package.task.schema.name}"
    for command in commands.train, commands.predict, commands.evaluate, commands.info:
        app.command()(command)
    run(app, package.command, arguments)
