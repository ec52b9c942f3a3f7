"""The Python interface of a trained extractor."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

from .documents import MAX_CHARACTERS, Document, Span
from .errors import Error
from .gold import Corpus, read_gold
from .model import Model, check_destination, write_model
from .prediction.finishing import finish
from .prediction.pipeline import Pipeline
from .scoring import Report, score
from .task import Task

BATCH_CHARACTERS = 100_000

GivenSpans = Iterable[tuple[str, int, int] | Span]
Text = str | tuple[str, GivenSpans] | Mapping[str, Any] | Document
"""A text, a text with its given spans, a document in its JSON form, or a document."""


class Extractor:
    def __init__(self, task: Task, backend: Any, model: Model) -> None:
        self.task, self.backend, self.model = task, backend, model
        self.pipeline = Pipeline(task, backend, model.habits)

    def __call__(
        self, text: Text, spans: GivenSpans | None = None, *, min_confidence: float = 0.0
    ) -> Document:
        """Extract from one text. `spans` are its given spans, as (type, start, end)."""
        if spans is not None:
            if not isinstance(text, str):
                raise Error("spans= goes with a plain text; a document carries its own spans")
            text = text, spans
        return self.predict([self.document(text)], min_confidence)[0]

    def pipe(self, texts: Iterable[Text], *, min_confidence: float = 0.0) -> Iterator[Document]:
        """Extract from many texts, in their order. It is much faster than a call for each."""
        if isinstance(texts, str):
            raise Error("pipe takes several texts; for one, call the extractor itself")
        batch, size = [], 0
        for text in texts:
            batch.append(self.document(text))
            size += len(batch[-1].text) + 20
            if size >= BATCH_CHARACTERS:
                yield from self.predict(batch, min_confidence)
                batch, size = [], 0
        if batch:
            yield from self.predict(batch, min_confidence)

    def predict(self, documents: Sequence[Document], min_confidence: float) -> list[Document]:
        pipeline, model = self.pipeline, self.model
        scores = pipeline.score(self.backend, documents, pipeline.segment(documents))
        return finish(
            pipeline,
            self.backend,
            documents,
            scores,
            model.thresholds,
            model.calibration,
            min_confidence,
        )

    def evaluate(
        self,
        gold: Corpus,
        match: str = "strict",
        *,
        examples: int = 0,
        format: str | None = None,
        encoding: str = "utf-8",
    ) -> Report:
        """Predict on annotated documents, and score the result against their annotation."""
        found = read_gold(gold, self.task.schema, format=format, encoding=encoding)
        predicted, schema = self.pipe(found.documents), self.task.schema
        return score(
            found.documents, predicted, schema, match, examples=examples, dropped=found.dropped
        )

    def save(self, folder: str | Path, *, force: bool = False, bundled: bool = False) -> None:
        """Write the model to a folder. `force` replaces an earlier model.

        `bundled` leaves out what only further training needs.
        """
        check_destination(Path(folder), force)
        write_model(Path(folder), self.model, self.backend.save(), bundled)

    def document(self, text: Text) -> Document:
        if isinstance(text, str):
            document = Document(text, annotated=False)
        elif isinstance(text, tuple):
            document = Document(text[0], spans=[self.given(text[0], one) for one in text[1]])
        elif isinstance(text, Document):
            document = text
        elif isinstance(text, Mapping):
            document = Document.from_dict(text)
        else:
            raise Error(f"expected a text or a document, not {type(text).__name__}")
        self.check(document)
        return document

    def check(self, document: Document) -> None:
        given = self.task.schema.given
        if len(document.text) > MAX_CHARACTERS:
            raise Error(f"a document may have {MAX_CHARACTERS:,} characters; this one has more")
        if given and not document.annotated:
            raise Error(
                f"{document.place() if document.id else 'the text'}: the schema needs given spans"
                f" ({', '.join(sorted(given))}), and this input has none; supply them in an .a1 or"
                ' .ann file, as "spans" in JSON Lines, or as spans=[...]. An empty list is fine'
            )
        for kind in {span.type for span in document.spans} - self.task.schema.span.keys():
            if meant := [name for name in given if name.casefold() == kind.casefold()]:
                cause = f'the type "{kind}" differs from the schema\'s "{meant[0]}" in letter case'
                raise Error(f"{document.place()}: {cause}")
        try:
            document.text.encode()
        except UnicodeEncodeError as error:
            raise Error(f"the text has half of a surrogate pair at offset {error.start}") from None

    def given(self, text: str, span: tuple[str, int, int] | Span) -> Span:
        match (span.type, span.start, span.end) if isinstance(span, Span) else span:
            case (str(kind), Integral() as first, Integral() as last):
                start, end = int(first), int(last)
            case _:
                raise Error(f"a given span is (type, start, end), not {span!r}")
        if kind not in self.task.schema.given:
            known = ", ".join(sorted(self.task.schema.given)) or "none"
            raise Error(f'"{kind}" is not a given span type; the schema\'s are: {known}')
        if not 0 <= start < end <= len(text):
            raise Error(
                f"the span {start}-{end} is empty or not within the text's {len(text)} characters"
            )
        return span if isinstance(span, Span) else Span(kind, start, end, text[start:end])
