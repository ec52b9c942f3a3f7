import doctest
import re
import sys

from extractors import REVIEWS, ROOT, compile_package


def test_the_readmes_schema_gives_the_readmes_result(tmp_path, monkeypatch):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL))
    (tmp_path / "opinions.xml").write_text(blocks["xml"])
    options = tmp_path / "opinion_extractor", "--train", REVIEWS / "train"
    package = compile_package(tmp_path / "opinions.xml", *options)
    monkeypatch.setitem(sys.modules, "opinion_extractor", package)
    session = doctest.DocTestParser().get_doctest(blocks["python"], {}, "README", None, 0)
    assert tuple(doctest.DocTestRunner().run(session)) == (0, 2)
