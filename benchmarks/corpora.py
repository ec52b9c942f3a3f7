"""The public corpora, and how each is scored."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Corpus:
    scored: str = "dev"
    match: str = "strict"
    schema: str | None = None
    """A ready schema. Without one, it is inferred from the training folder."""
    subtotal: tuple[str, ...] = ()
    """Frame types that also get an F1 of their own."""


SIMPLE_EVENTS = (
    "Gene_expression",
    "Transcription",
    "Protein_catabolism",
    "Phosphorylation",
    "Localization",
)

CORPORA = {
    "bionlp09": Corpus(match="approximate", schema="biomedical-events.xml", subtotal=SIMPLE_EVENTS),
    "res14": Corpus(scored="test"),
    "cg13": Corpus(match="approximate"),
    "wlp": Corpus(),
    "opener-en": Corpus(),
    "nerel": Corpus(),
}
