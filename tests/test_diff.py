import json

import pytest

PERSON = '<span name="Person"/>'
PLACE = '<span name="Place" gazetteer="places.txt"/>'
WHO = '<slot name="who" types="Person" mincardinality="1" maxcardinality="3"/>'
WHERE = '<slot name="where" types="Place,Person" maxcardinality="1"/>'
BY = '<attribute name="by" values="rail,air"/>'
OLD = f"""
<deREschema name="Trips" version="1.0">
  <spantypes>{PERSON}{PLACE}<span name="Trip" anchors="Trip"/></spantypes>
  <frames>
    <frame name="Trip">{WHO}{WHERE}{BY}</frame>
    <frame name="Near" symmetric="true">
      <slot name="a" types="Place" cardinality="1"/><slot name="b" types="Place" cardinality="1"/>
    </frame>
  </frames>
</deREschema>
"""


@pytest.fixture
def diff(derec, tmp_path):
    def diff(new, *options):
        (tmp_path / "places.txt").write_text("Graz\nWien\n")
        (tmp_path / "same.txt").write_text("Wien\nGraz\n")
        (tmp_path / "more.txt").write_text("Graz\nLinz\nWien\n")
        (tmp_path / "old.xml").write_text(OLD)
        (tmp_path / "new.xml").write_text(new)
        return derec("diff", tmp_path / "old.xml", tmp_path / "new.xml", *options)

    return diff


ALL = "annotations api models"


@pytest.mark.parametrize(
    ("old", "new", "text", "hurts"),
    [
        ('"1.0"', '"1.1"', 'version is "1.1", was "1.0"', ""),
        ('version="1.0"', 'version="1.0" language="de"', 'language is "de", was "en"', "models"),
        (WHO, WHO[:-2] + "><description>x</description></slot>", "another description", ""),
        (PERSON, PERSON + '<span name="Time"/>', "added", "models"),
        (PERSON, PERSON + '<span name="Time" predict="false"/>', "with the input", "api models"),
        (PERSON, '<span name="Person" predict="false"/>', "is given, was predicted", "api models"),
        (PERSON, '<span name="Person" python-name="Human"/>', "class is Human, was Person", "api"),
        ("places.txt", "more.txt", "gazetteer entries: 1 added, 0 removed", "models"),
        ('"who"', '"who" python-name="people"', "is .people in Python, was .who", "api"),
        (WHERE, "", 'slot "where" removed', ALL),
        (WHERE, WHERE + WHERE.replace("where", "via"), "added, and takes 0 to 1", "models"),
        (WHERE, WHERE + WHO.replace("who", "guide"), "takes 1 to 3", "annotations models"),
        ("Place,Person", "Place", 'no longer takes span "Person"', ALL),
        ("Place,Person", "Place,Person,Trip", 'also takes frame "Trip"', "api models"),
        ('"3"', '"2"', "takes 1 to 2, took 1 to 3", "annotations models"),
        ('"3"', '"unbounded"', "takes 1 or more, took 1 to 3", "models"),
        ('maxcardinality="1"', 'cardinality="1"', "takes exactly 1, took 0 to 1", ALL),
        ('maxcardinality="1"', 'maxcardinality="2"', "takes 0 to 2", "api models"),
        ("rail,air", "rail", 'no longer takes "air"', ALL),
        (' values="rail,air"', "", "is a flag, took values", ALL),
        (BY, BY + '<attribute name="late"/>', 'attribute "late" added', "models"),
        ('<frame name="Trip"', '<frame name="Trip" window="0"', "0, was not set", "models"),
        (' symmetric="true"', "", "no longer symmetric", "annotations models"),
        ('anchors="Trip"', 'anchors="Trip" predict="false"', "is given", "api models"),
    ],
)
def test_a_change_is_graded_by_whom_it_hurts(diff, old, new, text, hurts):
    outcome = diff(OLD.replace(old, new), "--json")
    (change,) = json.loads(outcome.out)["changes"]
    assert text in change["text"]
    assert (change["hurts"], outcome.status) == (hurts.split(), int(bool(hurts)))


def test_comments_order_and_spelling_change_nothing(diff):
    new = OLD.replace(PERSON + PLACE, f"{PLACE}<!-- who -->{PERSON}").replace("places.", "same.")
    new = new.replace(WHO + WHERE, '<slot name="Trip" types="Trip" cardinality="1"/>' + WHERE + WHO)
    new = new.replace(' anchors="Trip"', "").replace("rail,air", "air,rail")
    new = new.replace("Place,Person", "Any").replace(
        "<frames>", '<uniontype name="Any" includes="Person,Place"/><frames>'
    )
    outcome = diff(new)
    assert (outcome.status, outcome.out) == (0, "no changes\n")


def test_the_first_slot_is_the_anchor_so_its_place_matters(diff):
    swapped = OLD.replace('"a"', '"x"').replace('"b"', '"a"').replace('"x"', '"b"')
    assert 'frame "Near": anchor is slot "b", was slot "a"  [api, models]' in diff(swapped).out


def test_text_ends_with_who_is_hurt(diff):
    assert diff(OLD.replace('"Near"', '"Close"')).out == (
        'frame "Close": added  [models]\n'
        'frame "Near": removed  [annotations, api, models]\n'
        "\n"
        "annotations: existing annotations may become invalid (1 change)\n"
        "api: the generated API changes (1 change)\n"
        "models: models need retraining (2 changes)\n"
    )


def test_fail_on_chooses_what_counts_as_breaking(diff):
    wider = OLD.replace('"3"', '"4"')
    assert diff(wider, "--fail-on", "annotations", "--fail-on", "api").status == 0
    assert diff(wider, "--fail-on", "models").status == 1


def test_a_faulty_schema_gets_its_findings(diff):
    outcome = diff(OLD.replace("Place,Person", "Plaec"))
    assert (outcome.status, outcome.out) == (1, "")
    assert "new.xml:5:" in outcome.err
