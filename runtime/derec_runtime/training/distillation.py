"""A trained teacher labels plain text, for a faster student to learn from."""

import sys
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any
from uuid import uuid4

from .. import formats
from ..documents import Document
from ..errors import Error
from ..gold import Corpus, as_list, read_gold
from ..schema import Schema
from ..terminal import Progress


def packaged_teacher(name: str) -> Any:
    """The bundled model of a generated package, named by its folder or as it is imported."""
    if sources := sorted(Path(name).glob("src/*/task.py")):
        spec = spec_from_file_location(
            f"teacher_{uuid4().hex}", sources[0].with_name("__init__.py")
        )
    else:
        spec = find_spec(module) if (module := name.replace("-", "_")).isidentifier() else None
    if not (
        spec and spec.loader and spec.origin and Path(spec.origin).with_name("_runtime").is_dir()
    ):
        raise Error(
            f"{name}: is neither a model, nor an extractor's folder, nor an installed extractor"
        )
    try:
        if spec.name not in sys.modules:
            sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(sys.modules[spec.name])
        return sys.modules[spec.name].load()
    except Exception as error:  # Each package has an Error class of its own.
        raise Error(f"{name}: cannot load the teacher: {error}") from error


def label(
    teacher: Any,
    texts: Corpus,
    schema: Schema,
    encoding: str,
    progress: Progress,
) -> list[Document]:
    """The teacher may be of another package, so documents pass between the two as JSON."""
    documents: list[Document] = []
    for one in as_list(texts):
        documents += (
            [one] if isinstance(one, Document) else formats.read([one], schema, encoding=encoding)
        )
    if schema.given and (bare := [one for one in documents if not one.annotated]):
        raise Error(
            f"{bare[0].place()}: the schema needs given spans, also in the unlabelled texts"
        )
    labelled: list[Document] = []
    for document in teacher.pipe(one.to_dict() for one in documents):
        progress("the teacher labels the texts", len(labelled) / len(documents))
        labelled.append(Document.from_dict(document.to_dict()))
    if not any(document.spans for document in labelled):
        raise Error("the teacher found nothing in the unlabelled texts")
    return read_gold(labelled, schema).documents
