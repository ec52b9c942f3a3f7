"""Tokens for any script: runs of letters, runs of digits, and every other character alone."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from ..tables import Ints

RULES = "letters, digits, single characters; version 1"

SPACE, LETTER, DIGIT, SINGLE, MARK = range(5)
UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")


def kind_of(character: str) -> int:
    category = unicodedata.category(character)
    if character.isspace() or character in "\ufeff\u200b":
        return SPACE
    if category[0] == "M" or category == "Cf":
        return MARK
    if category[0] == "L":
        return SINGLE if unicodedata.name(character, "").startswith(UNSPACED_SCRIPTS) else LETTER
    return DIGIT if category == "Nd" else SINGLE


ASCII_KINDS = np.array([kind_of(chr(code)) for code in range(128)], np.int8)


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def tokenize(text: str) -> tuple[Ints, Ints]:
    """The start and the end of each token."""
    codes = code_points(f" {text} ")
    kinds = ASCII_KINDS.take(codes, mode="clip")
    marks = np.zeros(len(codes), bool)
    if not text.isascii():
        wide = np.flatnonzero(codes >= 128)
        distinct, index = np.unique(codes[wide], return_inverse=True)
        kinds[wide] = np.array([kind_of(chr(code)) for code in distinct.tolist()])[index]
        # An accent or a joiner belongs to the character before it.
        marks = kinds == MARK
        kinds = kinds[np.maximum.accumulate(np.where(marks, 0, np.arange(len(kinds))))]
    before, after = kinds[:-1], kinds[1:]
    cut = ((before != after) | (after == SINGLE)) & ~marks[1:]
    return np.flatnonzero(cut & (after != SPACE)), np.flatnonzero(cut & (before != SPACE))
