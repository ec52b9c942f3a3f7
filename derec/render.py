"""From a plan to the package's files, as one map from path to text."""

import json
from functools import lru_cache

import black
import jinja2
from black.mode import TargetVersion

from .data import data_folder
from .escaping import FILTERS
from .imports import runtime_files, runtime_imports
from .plan import Plan

MODULES = ("__init__", "__main__", "spans", "frames", "pairs", "decoder", "task")
STYLE = black.Mode({TargetVersion.PY311}, line_length=100)


def render(plan: Plan, schema_xml: str) -> dict[str, str]:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(data_folder("templates")),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        lstrip_blocks=True,
        trim_blocks=True,
    )
    environment.filters.update(FILTERS)

    def fill(template: str) -> str:
        return environment.get_template(f"{template}.jinja").render(plan=plan, schema=plan.schema)

    files = {f"{name}.py": formatted(fill(f"{name}.py")) for name in MODULES}
    if plan.backend.features:
        files["features.py"] = formatted(fill(f"{plan.backend.name}/features.py"))
    runtime = runtime_files(runtime_imports(files.values()))
    files |= {f"_runtime/{path}": text for path, text in runtime.items()}
    files |= {"py.typed": "", "schema.xml": schema_xml}
    if plan.backend.source is not None:
        files["backend.py"] = plan.backend.source
    if plan.gazetteers:
        files["gazetteers.json"] = json.dumps(plan.gazetteers, ensure_ascii=False, indent=1) + "\n"
    return {name: fill(name) for name in ("pyproject.toml", "README.md")} | {
        f"src/{plan.package}/{path}": text for path, text in sorted(files.items())
    }


@lru_cache(64)
def formatted(source: str) -> str:
    return black.format_str(source, mode=STYLE)
