"""The compiler's passes, in their order."""

from pathlib import Path

from lxml import etree

from . import ir
from .backends import find_backend
from .language import load_schema
from .plan import make_plan
from .render import render


def compile_schema(
    path: Path, package: str = "extractor", backend: str = "linear", schema: ir.Schema | None = None
) -> dict[str, str]:
    """The package's files, by path. Pass `schema` where the file has been loaded already."""
    checked = schema or load_schema(path, warn=True)
    plan = make_plan(checked, package, find_backend(backend))
    return render(plan, normalised(path))


def normalised(path: Path) -> str:
    """The schema as UTF-8 text, the same whichever encoding and line ends it was saved with."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    tree = etree.fromstring(path.read_bytes(), parser).getroottree()
    return etree.tostring(tree, encoding="unicode") + "\n"
