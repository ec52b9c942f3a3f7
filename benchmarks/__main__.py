import json
from pathlib import Path
from typing import Annotated

import typer

from derec_runtime.terminal import say

from .corpora import CORPORA
from .measure import Run
from .table import table


def main(
    corpora: Annotated[
        Path, typer.Argument(help="The folder that holds res14, bionlp09 and so on.")
    ],
    backend: Annotated[list[str] | None, typer.Option(help="By default, linear.")] = None,
    corpus: Annotated[
        list[str] | None, typer.Option(help="By default, all that are there.")
    ] = None,
    seed: Annotated[list[int] | None, typer.Option(help="By default, 0.")] = None,
    work: Annotated[Path, typer.Option(help="Where packages and models go.")] = Path("build/bench"),
    keep: Annotated[bool, typer.Option(help="Use the models that an earlier run left.")] = False,
    speed: Annotated[bool, typer.Option(help="Time prediction. It needs a quiet machine.")] = True,
    label: Annotated[str, typer.Option(help="Tells this run's models from others.")] = "",
    option: Annotated[list[str] | None, typer.Option(help="An argument for `train`.")] = None,
) -> None:
    names = corpus or [name for name in CORPORA if (corpora / name).is_dir()]
    if not names:
        raise typer.BadParameter(f"{corpora} has none of {', '.join(CORPORA)}")
    rows = []
    for name in names:
        for kind in backend or ["linear"]:
            for number in seed or [0]:
                run = Run(corpora / name, CORPORA[name], kind, number, work, label)
                row = run.train(option or [], keep) | run.accuracy()
                rows.append(row | run.speed() if speed else row)
                say(json.dumps(rows[-1]))
    print(table(rows))


typer.run(main)
