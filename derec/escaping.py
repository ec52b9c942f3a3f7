"""The template filters. They keep a schema's text as text in Python, TOML and Markdown."""

import json
import re
import textwrap
from collections.abc import Iterable


def one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def docstring(text: str, indent: int = 4) -> str:
    lines = textwrap.wrap(one_line(text), 92 - indent, break_long_words=False) or ["."]
    body = "\n".join(lines).replace("\\", "\\\\")
    if '"""' in body or body.startswith('"') or body.endswith('"'):
        body = body.replace('"', '\\"')
    closing = "\n" * (len(lines) > 1)
    return f'"""{body}{closing}"""'.replace("\n", "\n" + " " * indent)


def python_list(names: Iterable[str]) -> str:
    return repr(list(names))


def toml(text: str) -> str:
    return json.dumps(one_line(text), ensure_ascii=False)


def markdown(text: str) -> str:
    return re.sub(r"([\\`*\[\]<>|#&~!]|(?<!\w)_|_(?!\w))", r"\\\1", one_line(text))


FILTERS = {
    "docstring": docstring,
    "python": repr,
    "python_list": python_list,
    "toml": toml,
    "markdown": markdown,
}
