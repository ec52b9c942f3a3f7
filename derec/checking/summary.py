"""What a corpus holds."""

from derec_runtime.documents import Document
from derec_runtime.schema import Schema
from derec_runtime.scoring.report import columns

from .corpus import count_types


def summary(documents: list[Document], schema: Schema) -> str:
    tables = [
        columns([[f"{kind.title()}s", "count"], *([name, f"{n:,}"] for name, n in types.items())])
        for kind, types in count_types(documents, schema).items()
        if types
    ]
    return "\n\n".join("\n".join(lines) for lines in tables)
