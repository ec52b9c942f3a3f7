"""A small task that the tests of formats, scoring and `check` have in common."""

import json
from pathlib import Path

from derec.language import load_schema

SCHEMA_FILE = Path(__file__).with_name("deals.xml")
SCHEMA = load_schema(SCHEMA_FILE)

TEXT = "Ann bought Acme and Bolt. Bob said so."
SPANS = (
    "T1\tPerson 0 3\tAnn\n"
    "T2\tBuy 4 10\tbought\n"
    "T3\tFirm 11 15\tAcme\n"
    "T4\tFirm 20 24\tBolt\n"
    "T5\tPerson 26 29\tBob\n"
    "T6\tSay 30 34\tsaid\n"
)
FRAMES = "E1\tBuy:T2 Buyer:T1 Item:T3 Item2:T4\nE2\tSay:T6 Speaker:T5 Claim:E1\n"
BUY = 'Buy("bought", Buyer=Person "Ann", Item=Firm "Acme", Item=Firm "Bolt")'


def save(folder, files):
    """Write {name: text or bytes}, with no translation of line ends."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def brat(folder, annotations, text=TEXT):
    return save(folder, {"a.txt": text, "a.ann": annotations})


def json_lines(path, *records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def contents(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in files}
