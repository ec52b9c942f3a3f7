"""Small whole schemas for the rules' examples, so that each rule states only what matters."""

from textwrap import indent

PERSON = '<span name="Person"/>'
HOST = '<slot name="host" types="Person" cardinality="1"/>'


def example(*parts: str, spans: tuple[str, ...] = (PERSON,)) -> str:
    """A schema with these span types, and with the unions and frames in `parts`."""
    unions = [part for part in parts if part.startswith("<uniontype")]
    frames = [part for part in parts if part not in unions]
    body = [element("spantypes", *spans), *unions]
    if frames:
        body.append(element("frames", *frames))
    return element('deREschema name="Example"', *body)


def frame(*slots: str, name: str = "Meeting", settings: str = "") -> str:
    return element(f'frame name="{name}" {settings}'.rstrip(), *slots)


def element(opening: str, *children: str) -> str:
    if not children:
        return f"<{opening}/>"
    lines = [f"<{opening}>", *(indent(child, "  ") for child in children)]
    return "\n".join([*lines, f"</{opening.split()[0]}>"])
