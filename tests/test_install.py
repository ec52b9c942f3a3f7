"""The whole way, in clean environments outside the checkout."""

import json
import shutil
import subprocess
import sys

from extractors import REVIEWS, ROOT

SOURCES = ["derec", "runtime", "templates", "schemas", "pyproject.toml", "README.md", "LICENSE"]


def run(*command, cwd):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, check=False, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment(folder, *requirement):
    run(sys.executable, "-m", "venv", "--without-pip", folder, cwd=folder.parent)
    install(folder, *requirement)
    return folder / "bin"


def install(folder, *requirement):
    pip = sys.executable, "-m", "pip", "--python", folder / "bin/python"
    run(*pip, "install", "--no-compile", *requirement, cwd=folder.parent)


def test_from_the_wheel_and_a_git_url_to_an_extractor_that_needs_no_derec(tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT, cwd=tmp_path)
    compiler = environment(tmp_path / "compiler", *tmp_path.glob("dist/*.whl"))
    compile = compiler / "derec", "compile", REVIEWS / "schema.xml", "-o", "absa_extractor/"
    (tmp_path / ".gitignore").write_text("*.npz\nmodel/\n")
    run(*compile, "--train", REVIEWS / "train", cwd=tmp_path)

    clean = environment(tmp_path / "clean", "./absa_extractor")
    shutil.move(tmp_path / "absa_extractor", tmp_path / "elsewhere")
    assert not list(clean.parent.glob("lib/*/site-packages/derec*"))
    run(clean / "absa-extractor", "predict", REVIEWS / "test", "-o", "predicted/", cwd=tmp_path)
    scores = run(
        compiler / "derec",
        "evaluate",
        REVIEWS / "schema.xml",
        REVIEWS / "test",
        "predicted",
        "--json",
        cwd=tmp_path,
    )
    assert json.loads(scores)["frames"]["total"]["f1"] > 0.85
    module = clean / "python", "-m", "absa_extractor"
    assert "Held-out scores" in run(*module, "train", REVIEWS / "test", "-o", "model", cwd=tmp_path)

    repository = tmp_path / "repository"
    repository.mkdir()
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, repository / name)
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.org"
    for command in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]:
        run(*git, *command, cwd=repository)
    install(compiler.parent, "--force-reinstall", "--no-deps", f"git+{repository.as_uri()}")
    shutil.move(tmp_path / "elsewhere", tmp_path / "absa_extractor")
    run(*compile, "--check", cwd=tmp_path)
    for backend, advice in ("rnn", "`neural` extra"), ("paper", "python -m spacy download"):
        command = *compile, "--train", REVIEWS / "test", "--backend", backend
        done = subprocess.run(command, cwd=tmp_path, check=False, capture_output=True, text=True)
        assert (done.returncode, advice in done.stderr, "Traceback" in done.stderr) == (
            1,
            True,
            False,
        )
