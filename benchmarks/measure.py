"""One backend on one corpus, through the commands that users run."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from shutil import rmtree
from time import perf_counter
from typing import Any

import numpy as np

from derec.ceiling import ceiling
from derec.data import data_folder
from derec.language import load_schema
from derec_runtime import formats
from derec_runtime.documents import Document
from derec_runtime.gold import read_gold
from derec_runtime.schema import Schema
from derec_runtime.scoring import Counts, Reference, score

from .corpora import Corpus

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}
# A child's peak memory starts at its parent's, so a small process stands between the two.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=2);"
    " print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


class Run:
    def __init__(
        self, folder: Path, corpus: Corpus, backend: str, seed: int, work: Path, label: str
    ) -> None:
        self.folder, self.corpus, self.seed = folder, corpus, seed
        self.facts = {"corpus": folder.name, "backend": f"{backend} {label}".strip(), "seed": seed}
        self.work = work / f"{folder.name}-{backend}{label and '-'}{label}-{seed}"
        self.model, self.package = self.work / "model", self.work / "extractor"
        self.work.mkdir(parents=True, exist_ok=True)
        self.schema = (
            data_folder("schemas") / corpus.schema if corpus.schema else self.work / "schema.xml"
        )
        if not corpus.schema:
            self.python("derec", "infer", folder / "train", "-o", self.schema, "--force")
        self.python("derec", "compile", self.schema, "-o", self.package, "--backend", backend)

    def python(self, *arguments: object) -> tuple[float, float]:
        """Run a module, and return its seconds and its peak memory in MB."""
        command = [sys.executable, "-c", PEAK, sys.executable, "-m", *map(str, arguments)]
        started = perf_counter()
        peak = int(subprocess.check_output(command, env=self.environment()))
        return perf_counter() - started, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)

    def environment(self) -> dict[str, str]:
        return {**os.environ, "PYTHONPATH": str(self.package / "src")}

    def train(self, options: Sequence[str], keep: bool) -> dict[str, Any]:
        record = self.work / "training.json"
        if not (keep and record.exists()):
            rmtree(self.model, ignore_errors=True)
            command = "train", self.folder / "train", "-o", self.model, "--seed", self.seed
            seconds, peak = self.python("extractor", *command, "--resume", *options)
            record.write_text(json.dumps({"training_s": seconds, "training_mb": peak}))
        return self.facts | dict(json.loads(record.read_text()))

    def accuracy(self) -> dict[str, Any]:
        scored, output = self.folder / self.corpus.scored, self.work / "predicted.jsonl"
        _, peak = self.python(
            "extractor", "predict", scored, "--model", self.model, "-o", output, "--force"
        )
        schema = load_schema(self.schema)
        gold, predicted = read_gold(scored, schema).documents, list(formats.read([output], schema))
        report = score(gold, predicted, schema, self.corpus.match)
        some = [report.frames.types[name] for name in self.corpus.subtotal]
        training = read_gold(self.folder / "train", schema).documents
        return {
            "frames": report.frames.total.f1,
            "subtotal": sum(some, Counts()).f1,
            "spans": report.spans.total.f1,
            "attributes": report.attributes.total.f1,
            "calibration": calibration_error(gold, predicted, schema),
            "ceiling": ceiling(self.schema, schema, gold, training).report.frames.total.f1,
            "predicting_mb": peak,
        }

    def speed(self) -> dict[str, Any]:
        scored = self.folder / self.corpus.scored
        command = [sys.executable, "-m", "benchmarks.speed", str(self.model), str(scored)]
        return dict(
            json.loads(subprocess.check_output(command, env=self.environment() | ONE_THREAD))
        )


def calibration_error(gold: list[Document], predicted: list[Document], schema: Schema) -> float:
    """The expected calibration error of frames, strictly matched, over ten bins of equal width."""
    by_id = {document.id: document for document in predicted}
    judged = [
        (frame.confidence, right)
        for document in gold
        for frames in [by_id[document.id].frames]
        for frame, right in zip(
            frames, Reference(document, schema).judge_frames(frames), strict=True
        )
        if right is not None
    ]
    confidence, correct = np.array(judged, float).reshape(-1, 2).T
    gaps = np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - correct)
    return float(np.abs(gaps).sum() / max(len(judged), 1))
