"""What can be said of a word without its context, and which phrases the gazetteers list."""

# mypy: disable-error-code="import-untyped, import-not-found"

import re
import struct
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np
import Stemmer

from ...errors import Error
from ...prediction.tokenizer import tokenize
from ...tables import Ints, Mask, expand, ints
from .columns import Column, Sequences, key

WORD, STEM, SHAPE, PREFIX, SUFFIX, ENDING, CLASS, FUNCTION = range(8)
CACHED_WORDS = 100_000
FUNCTION_WORDS = 100
DIGIT = re.compile(r"\d")


def stemmer_for(language: str) -> str:
    """The language if Snowball has a stemmer for it, and else nothing.

    A model stores this, so that a stemmer which is added later does not change its features.
    """
    try:
        Stemmer.Stemmer(language)
    except KeyError:
        return ""
    return language


def snowball(name: str) -> Callable[[str], str]:
    """With no stemmer, a word's first five letters are its stem."""
    if not name:
        return lambda word: word[:5]
    if not stemmer_for(name):
        raise Error(f'the model needs the stemmer for "{name}"; run: pip install -U pystemmer')
    stem: Callable[[str], str] = Stemmer.Stemmer(name, 0).stemWord
    return stem


def shape(word: str) -> str:
    if word.isascii() and word.isalpha() and word.islower():
        return "aa"[: len(word)]
    kinds = (
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word
    )
    return "".join(kind * min(len(list(run)), 2) for kind, run in groupby(kinds))


def function_words(words: Sequence[str], in_span: Mask) -> list[str]:
    """The most frequent words that are seldom part of a span. They stand in for a stop list."""
    lower = np.array([word.lower() for word in words], object)
    inside = Counter(lower[in_span].tolist())
    outside = Counter(lower[~in_span].tolist())
    found = [w for w, n in outside.most_common() if w.isalpha() and n > max(inside[w], 2)]
    return sorted(found[:FUNCTION_WORDS])


class Lexicon:
    def __init__(
        self,
        stem: Callable[[str], str],
        function_words: Collection[str],
        gazetteers: Mapping[str, Sequence[str]],
        tokenizer: Callable[[str], Sequence[tuple[int, int]]] | None = None,
    ) -> None:
        self.stem, self.function_words = stem, frozenset(function_words)
        self.describe_cached = lru_cache(CACHED_WORDS)(self.describe)
        self.tokenizer = tokenizer
        self.phrases = {name: self.hash_phrases(entries) for name, entries in gazetteers.items()}

    def describe(self, word: str) -> bytes:
        lower = word.lower() if word.isalpha() else DIGIT.sub("0", word.lower())
        form = shape(word)
        function = lower in self.function_words or not word[0].isalnum()
        word_class = lower if function else f"{form[0]} {lower[-2:]}"
        texts = lower, self.stem(lower), form, lower[:4], lower[-3:], lower[-2:], word_class
        return struct.pack("=8Q", *map(key, texts), function)

    def columns(self, words: Sequence[str]) -> Column:
        """A row for each of WORD, STEM and so on, with an entry for each word."""
        return np.frombuffer(b"".join(map(self.describe_cached, words)), np.uint64).reshape(-1, 8).T

    def hash_phrases(self, entries: Sequence[str]) -> dict[int, Column]:
        """The entries' sorted hashes, by their length in tokens. They match by their stems."""
        text = "\n".join(entries)
        start, end = (
            ints(self.tokenizer(text)).reshape(-1, 2).T if self.tokenizer else tokenize(text)
        )
        words = [text[a:b] for a, b in zip(start.tolist(), end.tolist(), strict=True)]
        bounds = np.searchsorted(start, np.cumsum([0, *(len(entry) + 1 for entry in entries)]))
        hashes = Sequences(self.columns(words)[STEM]).whole(bounds[:-1], bounds[1:])
        lengths = np.diff(bounds)
        return {n: np.unique(hashes[lengths == n]) for n in np.unique(lengths).tolist() if n}

    def listed(self, name: str, stems: Column) -> Ints:
        """For each token: 2 where an entry of the gazetteer starts, 1 within one, and else 0."""
        flags = np.zeros(len(stems), np.int64)
        sequences = Sequences(stems)
        for length, hashes in self.phrases[name].items():
            start = np.arange(max(len(stems) - length + 1, 0))
            found = sequences.whole(start, start + length)
            start = start[hashes.take(np.searchsorted(hashes, found), mode="clip") == found]
            flags[expand(start + 1, start + length)[1]] = 1
            flags[start] = 2
        return flags
