import json

import pytest

from deals import BUY, FRAMES, SCHEMA, SCHEMA_FILE, SPANS, TEXT, brat, json_lines
from derec_runtime import formats
from derec_runtime.errors import Error
from derec_runtime.gold import read_gold
from derec_runtime.scoring import score

REGIONS = [
    (type, int(start), int(end)) for _, type, start, end, _ in map(str.split, SPANS.splitlines())
]
ANN, BOUGHT, ACME, BOLT, BOB, SAID = range(6)


def doccano(arrows):
    entities = [
        {"id": id, "label": type, "start_offset": start, "end_offset": end}
        for id, (type, start, end) in enumerate(REGIONS)
    ]
    relations = [{"id": 1, "from_id": a, "to_id": b, "type": label} for label, a, b in arrows]
    return {"id": 9, "text": TEXT, "entities": entities, "relations": relations, "Comments": []}


def prodigy(arrows):
    spans = [
        {"label": type, "start": start, "end": end, "token_start": token, "token_end": token}
        for token, (type, start, end) in enumerate(REGIONS)
    ]
    relations = [{"head": a, "child": b, "label": label} for label, a, b in arrows]
    return {"text": TEXT, "spans": spans, "relations": relations, "answer": "accept"}


def label_studio(arrows, direction="right"):
    result = [
        {"id": f"r{id}", "type": "labels", "value": {"start": start, "end": end, "labels": [type]}}
        for id, (type, start, end) in enumerate(REGIONS)
    ]
    result += [
        {"type": "relation", "from_id": f"r{a}", "to_id": f"r{b}", "direction": direction}
        | ({"labels": [label]} if label else {})
        for label, a, b in arrows
    ]
    return {"id": 9, "data": {"text": TEXT}, "annotations": [{"result": result}]}


@pytest.fixture
def gold(tmp_path):
    return lambda *records: read_gold([json_lines(tmp_path / "export.jsonl", *records)], SCHEMA)


def frames(found):
    return sorted(str(frame) for document in found.documents for frame in document.frames)


@pytest.mark.parametrize("tool", [doccano, prodigy, label_studio])
def test_arrows_become_relations_and_nested_frames(gold, tool):
    arrows = [("Claim", SAID, BOUGHT), ("Speaker", SAID, BOB), ("Works for", BOB, BOLT)]
    arrows += [("Buyer", ANN, BOUGHT), ("Item", BOUGHT, ACME), ("Item", BOUGHT, BOLT)]
    found = gold(tool([*arrows, ("Likes", ANN, BOB)]))
    assert frames(found) == [
        BUY,
        f'Say("said", Speaker=Person "Bob", Claim={BUY})',
        'Works for(staff member=Person "Bob", employer=Firm "Bolt")',
    ]
    assert found.dropped == {'frames of the undeclared type "Likes"': 1}


def test_a_single_slot_with_two_arrows_gives_two_frames(gold):
    arrows = [("Buyer", BOUGHT, ANN), ("Buyer", BOUGHT, BOB), ("Item", BOUGHT, ACME)]
    assert frames(gold(doccano(arrows))) == [
        'Buy("bought", Buyer=Person "Ann", Item=Firm "Acme")',
        'Buy("bought", Buyer=Person "Bob", Item=Firm "Acme")',
    ]


def test_label_studios_directions(gold):
    assert frames(gold(label_studio([("Works for", ACME, ANN)], "left"))) == [
        'Works for(staff member=Person "Ann", employer=Firm "Acme")'
    ]
    assert frames(gold(label_studio([("Rival", ACME, BOLT)], "bi"))) == [
        'Rival(Arg1=Firm "Acme", Arg2=Firm "Bolt")'
    ]


def test_an_arrow_with_no_label_must_have_one_meaning(gold):
    assert frames(gold(label_studio([(None, BOUGHT, ACME)]))) == ['Buy("bought", Item=Firm "Acme")']
    with pytest.raises(Error, match='ambiguous; label it "Rival.Arg2" or "Group.Member"'):
        gold(label_studio([(None, ACME, BOLT)]))


def test_only_what_people_confirmed_is_gold(gold):
    task = label_studio([])
    cancelled = task | {"annotations": [{"result": [], "was_cancelled": True}]}
    untouched = task | {"annotations": [], "predictions": task["annotations"]}
    found = gold(task, cancelled, untouched, prodigy([]) | {"answer": "reject"})
    assert len(found.documents) == 1
    assert found.dropped == {
        "texts with no annotations": 2,
        'Prodigy tasks with the answer "reject"': 1,
    }


def test_doccano_counts_utf16_units_and_keeps_other_columns(gold):
    [document] = gold({"text": "😀 Acme", "label": [[3, 7, "Firm"]], "source": "wire"}).documents
    assert (document.spans[0].start, document.spans[0].text) == (2, "Acme")
    assert document.meta == {"source": "wire"}


def test_a_prodigy_relation_may_end_at_a_bare_token(gold):
    ends = {"head_span": {"start": 4, "end": 10, "label": "Buy"}}
    ends |= {"child_span": {"start": 35, "end": 37, "label": None}}
    found = gold(prodigy([]) | {"relations": [{"head": 1, "child": 8, "label": "Item"} | ends]})
    assert found.dropped['spans of the undeclared type "token"'] == 1


def test_pre_annotations_are_read_back(derec, tmp_path):
    more = "T7\tFirm 11 15;20 24\tAcme Bolt\nR1\tWorks_for staff_member:T1 employer:T7\n"
    corpus = brat(tmp_path / "in", f"{SPANS}{FRAMES}{more}A1\tDenied E1\nA2\tSize T3 Small\n")
    tasks = tmp_path / "tasks.json"
    outcome = derec("convert", SCHEMA_FILE, corpus, "-o", tasks, "--to", "label-studio")
    assert outcome.err == f"Wrote 1 document to {tasks}.\n"
    [task] = json.loads(tasks.read_text())
    assert task["data"] == {"id": "a", "text": TEXT}
    assert task["predictions"][0]["result"][0] == {
        "id": "T1",
        "from_name": "label",
        "to_name": "text",
        "type": "labels",
        "value": {"start": 0, "end": 3, "text": "Ann", "labels": ["Person"]},
        "score": 1,
    }
    report = score(formats.read([corpus], SCHEMA), formats.read([tasks], SCHEMA), SCHEMA)
    totals = [table.total for table in (report.frames, report.spans, report.attributes)]
    assert [(total.gold, total.f1) for total in totals] == [(3, 1), (5, 1), (2, 1)]


def test_grouping_that_arrows_cannot_show_is_said(derec, tmp_path):
    corpus = brat(tmp_path, f"{SPANS}E1\tBuy:T2 Item:T3\nE2\tBuy:T2 Item:T4\n")
    outcome = derec("convert", SCHEMA_FILE, corpus, "--to", "label-studio")
    assert "2  frames that arrows between spans cannot tell apart" in outcome.err
