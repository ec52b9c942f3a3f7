"""The main job on real corpora. The floors are well under the benchmark's figures."""

import json

from extractors import compile_package


def test_res14_from_its_training_folder_to_scored_brat_files(call, derec, shared, tmp_path):
    schema, corpus = shared / "schemas/absa.xml", shared / "corpora/res14"
    package = compile_package(schema, tmp_path / "absa_extractor", "--train", corpus / "train")
    assert call(package.main, "predict", corpus / "test", "-o", tmp_path / "predicted").status == 0
    assert len(list((tmp_path / "predicted").glob("*.ann"))) == 492
    scores = derec("evaluate", schema, corpus / "test", tmp_path / "predicted", "--json")
    assert json.loads(scores.out)["frames"]["total"]["f1"] > 0.57


def test_bionlp09_gives_nested_events_that_obey_the_schema(call, derec, shared, tmp_path):
    schema, corpus = shared / "schemas/bionlp09.xml", shared / "corpora/bionlp09"
    package, model = compile_package(schema, tmp_path / "events"), tmp_path / "model"
    some = sorted((corpus / "train").glob("*.txt"))[:150]
    assert call(package.main, "train", *some, "-o", model).status == 0
    call(package.main, "predict", corpus / "dev", "--model", model, "-o", tmp_path / "predicted")
    assert "Theme:E" in (tmp_path / "predicted/10089566.a2").read_text()
    assert derec("check", schema, tmp_path / "predicted").status == 0
    scores = derec("evaluate", schema, corpus / "dev", tmp_path / "predicted", "--json")
    assert json.loads(scores.out)["frames"]["total"]["f1"] > 0.35
