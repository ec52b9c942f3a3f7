"""The rules that a corpus can break."""

from ..findings import Rule

UNREADABLE = Rule(
    "D501",
    "unreadable-document",
    "error",
    "A document cannot be read. The message gives the cause: a malformed line, offsets that do not "
    "fit the text, an unknown id, or bytes in another encoding. The other documents are still "
    "checked.",
)
UNUSABLE = Rule(
    "D502",
    "unusable-corpus",
    "error",
    "There is nothing to train on. No text is annotated, or the corpus and the schema share no "
    "type, which usually means that the schema belongs to another task.",
)
MISCASED = Rule(
    "D503",
    "miscased-name",
    "error",
    "A name in the corpus differs from a declared one only in letter case. Names are compared "
    "exactly, so training would leave these annotations out. It refuses to start instead.",
)
VIOLATION = Rule(
    "D504",
    "schema-violation",
    "error",
    "A frame has a trigger, a filler or a number of fillers that the schema does not allow. It "
    "stays in the gold count, but no extractor can ever predict it.",
)
LEFT_OUT = Rule(
    "D505",
    "left-out",
    "warning",
    "Part of the corpus is not used. Training and scoring leave out undeclared types, slots and "
    "attributes, and texts that have no annotations. There is one finding for each reason, at the "
    "first place where it applies.",
)
CYCLE = Rule(
    "D506",
    "cyclic-frame",
    "warning",
    "A frame contains itself, or holds a frame that does. It stays in the gold count, but an "
    "extractor never predicts a cycle.",
)
RARE = Rule(
    "D507",
    "rare-type",
    "warning",
    "A predicted type has fewer than 10 examples. A model is unlikely to learn it, and its scores "
    "mean little.",
)
DUPLICATE = Rule(
    "D508",
    "duplicate-document",
    "warning",
    "Two documents have the same text, white space aside. They count twice in training, and "
    "flatter any score for which one is held out while the other is learned.",
)
LOW_CEILING = Rule(
    "D509",
    "low-ceiling",
    "warning",
    "Even a perfect model would stay under 95 frame F1. Segmentation, the window or the decoder "
    "put some of the gold out of reach.",
)

RULES = [value for value in list(globals().values()) if isinstance(value, Rule)]
