"""The results as a Markdown table, with a row for each corpus and backend: the seeds' mean."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from statistics import mean
from typing import Any

COLUMNS = {
    "frames": ("frame F1", "{:.1%}"),
    "subtotal": ("simple types", "{:.1%}"),
    "spans": ("span F1", "{:.1%}"),
    "attributes": ("attribute F1", "{:.1%}"),
    "ceiling": ("ceiling", "{:.1%}"),
    "calibration": ("ECE", "{:.3f}"),
    "training_s": ("training, s", "{:,.0f}"),
    "training_mb": ("training, MB", "{:,.0f}"),
    "words_s": ("words/s", "{:,.0f}"),
    "yardstick": ("yardstick", "{:,.0f}"),
    "ratio": ("ratio", "{:.2f}x"),
    "predicting_mb": ("predicting, MB", "{:,.0f}"),
}


def table(rows: Sequence[Mapping[str, Any]]) -> str:
    header = ["corpus", "backend", "seeds", *(title for title, _ in COLUMNS.values())]
    lines = [header, ["---"] * len(header)]
    for names, group in groupby(rows, lambda row: (row["corpus"], row["backend"])):
        runs = [
            {**row, "ratio": row.get("words_s", 0) / row.get("yardstick", 1) or None}
            for row in group
        ]
        lines.append([*names, str(len(runs))])
        for key, (_, form) in COLUMNS.items():
            values = [run[key] for run in runs if run.get(key) is not None]
            lines[-1].append(form.format(mean(values)).removesuffix("%") if values else "")
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
