"""Compiling small tasks, and importing the result as a user's program would."""

import importlib.util
import random
import sys
from importlib import import_module
from pathlib import Path
from uuid import uuid4

import pytest

from derec.cli import main

ROOT = Path(__file__).parents[1]
REVIEWS, NEWS = ROOT / "examples/reviews", ROOT / "examples/news"

PEOPLE = ["Ann", "Bob", "Chloé", "Dmitri", "Eve Li", "Femi"]
FIRMS = ["Acme", "Bolt", "Crane Works", "Delta", "Elm", "Fjord Oil", "Gale"]


def compile_package(schema, folder, *options):
    with pytest.raises(SystemExit) as stop:
        main(["compile", str(schema), "-o", str(folder), *map(str, options)])
    assert not stop.value.code, stop.value.code
    return import_package(folder)


def import_package(folder):
    """The package as it lies on disk, with its own copy of the runtime."""
    (source,) = folder.glob("src/*/__init__.py")
    spec = importlib.util.spec_from_file_location(f"package_{uuid4().hex}", source)
    package = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    package.main = import_module(f"{spec.name}.__main__").main
    return package


class Writer:
    """Builds a document in its JSON form, from left to right."""

    def __init__(self, name=""):
        self.data = {"id": name, "text": "", "spans": [], "frames": []}

    def words(self, text):
        self.data["text"] += text

    def span(self, kind, text, then=" ", **more):
        start, name = len(self.data["text"]), f"T{len(self.data['spans']) + 1}"
        span = {"id": name, "type": kind, "start": start, "end": start + len(text), "text": text}
        self.data["spans"].append(span | more)
        self.words(text + then)
        return name

    def frame(self, kind, anchor, slots, **more):
        name = f"E{len(self.data['frames']) + 1}"
        frame = {"id": name, "type": kind, "slots": slots, **more}
        self.data["frames"].append(frame | ({"anchor": anchor} if anchor else {}))
        return name


def deal_documents(count, seed=0):
    """Documents for deals.xml, whose patterns are plain enough for any backend to learn."""
    chance = random.Random(seed)
    return [deal_document(f"d{seed}-{number}", chance) for number in range(count)]


def deal_document(name, chance):
    out = Writer(name)

    def person():
        return out.span("Person", chance.choice(PEOPLE))

    def firm(then=" "):
        size = chance.choice([None, None, "Small"])
        out.words("tiny " * bool(size))
        attributes = {"Size": size} if size else {}
        return out.span("Firm", chance.choice(FIRMS), then, attributes=attributes)

    def buy():
        buyer, denied = person(), chance.random() < 0.3
        out.words("never " * denied)
        trigger, items = out.span("Buy", chance.choice(["bought", "acquired"])), []
        if chance.random() < 0.4:
            items.append(firm(" and "))
        slots = {"Buyer": [buyer], "Item": [*items, firm(". ")]}
        return out.frame("Buy", trigger, slots, attributes={"Denied": True} if denied else {})

    def say():
        speaker, trigger = person(), out.span("Say", "said", " that ")
        out.frame("Say", trigger, {"Speaker": [speaker], "Claim": [buy()]})

    def work():
        worker = person()
        out.words("works for ")
        out.frame("Works for", None, {"staff member": [worker], "employer": [firm(". ")]})

    def rival():
        out.frame("Rival", None, {"Arg1": [firm(" competes with ")], "Arg2": [firm(". ")]})

    def nothing():
        person()
        out.words("walked past ")
        firm(". ")

    for sentence in chance.choices([buy, say, work, rival, nothing], k=3):
        sentence()
        out.words("\n")
    return out.data


def plain(document):
    """What was found, without ids and confidences."""
    spans = sorted((span.start, span.end, span.type) for span in document.spans)
    return spans, sorted(map(str, document.frames))
