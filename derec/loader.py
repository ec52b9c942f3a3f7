"""Running generated code within the compiler, before or without writing it anywhere."""

import importlib.util
import sys
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from uuid import uuid4

from derec_runtime.errors import Error
from derec_runtime.package import Package

from .imports import runtime_imports


def load_package(files: Mapping[str, str]) -> Package:
    """Import a rendered package under a name of its own.

    Its `_runtime` is an unchanged copy of ours, so ours stands in for it. That way the package's
    documents and errors are the compiler's classes too.
    """
    own = {
        path.name: text
        for name, text in files.items()
        if len((path := PurePosixPath(name)).parts) == 3
    }
    name = f"derec_compiled_{uuid4().hex}"
    sources = (text for file, text in own.items() if file.endswith(".py"))
    for module in runtime_imports(sources):
        try:
            ours = importlib.import_module(f"derec_runtime.{module}")
        except ModuleNotFoundError as error:
            advice = "install derec's `neural` extra, as in: pip install '.[neural]'"
            raise Error(f"running this backend needs {error.name}; {advice}") from None
        sys.modules[f"{name}._runtime.{module}"] = ours
    with TemporaryDirectory() as folder:
        for file, text in own.items():
            Path(folder, file).write_text(text, "utf-8")
        spec = importlib.util.spec_from_file_location(name, Path(folder, "__init__.py"))
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    package: Package = sys.modules[f"{name}.task"].PACKAGE
    return package
