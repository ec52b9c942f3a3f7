"""Setting bad documents aside, so that the rest can go on and all are reported at the end."""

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
                    yield document
        except BadInput as error:
            self.problems[:0] = map(str, error.problems)
        if self.strict or not passed:
            self.report("Nothing was written.")

    def report(self, outcome: str = "These were left out; the other documents are done.") -> None:
        if self.problems:
            more = [f"and {len(self.problems) - SHOWN:,} more"] * (len(self.problems) > SHOWN)
            raise Error("\n".join([*self.problems[:SHOWN], *more, outcome]))
