import json
from pathlib import Path
from typing import Annotated

import typer

from derec.language import load_schema
from derec_runtime import formats
from derec_runtime.commands.options import (
    Encoding,
    Examples,
    From,
    Json,
    Match,
    Matching,
    text_encoding,
)
from derec_runtime.errors import Error
from derec_runtime.gold import read_gold
from derec_runtime.scoring import score
from derec_runtime.tally import Tally


def command(
    schema: Annotated[Path, typer.Argument(help="The schema.")],
    gold: Annotated[Path, typer.Argument(help="The annotated documents.")],
    predicted: Annotated[Path, typer.Argument(help="The predictions, under the same ids.")],
    match: Match = Matching.STRICT,
    as_json: Json = False,
    examples: Examples = 0,
    format: From = None,
    encoding: Encoding = "utf-8",
    predicted_encoding: Annotated[
        str | None,
        typer.Option(callback=text_encoding, help="The predictions' encoding, if it differs."),
    ] = None,
) -> None:
    """Score predictions against gold, and say why frames were missed."""
    loaded = load_schema(schema)
    unread = Tally()
    originals = list(formats.read([gold], loaded, format=format, encoding=encoding, tally=unread))
    corpus = read_gold(originals, loaded)
    sources = {document.id: document for document in originals}
    predictions = formats.read(
        [predicted], loaded, encoding=predicted_encoding or encoding, sources=sources
    )
    dropped = unread.dropped + corpus.dropped
    report = score(corpus.documents, predictions, loaded, match, examples=examples, dropped=dropped)
    if report.without_gold and len(report.without_prediction) == len(report.documents):
        ids = f'"{report.without_prediction[0]}" and "{report.without_gold[0]}"'
        raise Error(f"{gold} and {predicted} share no document id: they have ids such as {ids}")
    print(json.dumps(report.to_dict(), indent=2, ensure_ascii=False) if as_json else report)
