"""Setting bad documents aside, so that the rest can go on and all are reported at the end."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ..documents import Document
from ..errors import Error
from ..extractor import Extractor
from ..formats import BadInput

SHOWN = 50


class Screen:
    def __init__(self, extractor: Extractor, strict: bool) -> None:
        self.extractor, self.strict = extractor, strict
        self.problems: list[str] = []
        self.unknown: Counter[str] = Counter()

    def __call__(self, documents: Iterable[Document]) -> Iterator[Document]:
        """With no good document, or when strict with any bad one, this ends in an error."""
        passed = 0
        try:
            for document in documents:
                try:
                    self.extractor.check(document)
                except Error as error:
                    self.problems.append(str(error))
                else:
                    passed += 1
                    self.count_unknown(document)
                    yield document
        except BadInput as error:
            self.problems[:0] = map(str, error.problems)
        if self.strict or not passed:
            self.report("Nothing was written.")

    def count_unknown(self, document: Document) -> None:
        """Spans of an undeclared type may have been meant as given ones."""
        schema = self.extractor.task.schema
        for span in document.spans if schema.given else ():
            if span.type not in schema.span:
                self.unknown[f'spans of the undeclared type "{span.type}"'] += 1

    def report(self, outcome: str = "These were left out; the other documents are done.") -> None:
        if self.problems:
            more = [f"and {len(self.problems) - SHOWN:,} more"] * (len(self.problems) > SHOWN)
            raise Error("\n".join([*self.problems[:SHOWN], *more, outcome]))
