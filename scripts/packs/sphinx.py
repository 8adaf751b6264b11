"""Reads a trigram model in PocketSphinx's binary trie format."""

import math
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]
Floats = NDArray[np.float64]

MAGIC = b"Trie Language Model"
# Probabilities are logarithms to this base, quantised to 16 bits above the first order.
LOG_BASE = math.log(1.0001)
BINS = 1 << 16


class Trigrams(NamedTuple):
    """Each order's n-grams, a column for each word, and the last word's conditional probability."""

    words: list[str]
    unigram: Floats
    bigrams: Ids
    bigram: Floats
    trigrams: Ids
    trigram: Floats


def unpack(records: bytes, count: int, widths: list[int]) -> list[Ids]:
    """The fields of bit-packed records."""
    windows: NDArray[np.int64] = np.ndarray((len(records) - 7,), "<i8", records, strides=(1,))
    at = np.arange(count, dtype=np.int64) * sum(widths)
    fields = []
    for width in widths:
        fields.append(windows[at >> 3] >> (at & 7) & (1 << width) - 1)
        at += width
    return fields


def parents(first_child: Ids) -> Ids:
    """Each child's parent, given where each parent's children start."""
    return np.repeat(np.arange(len(first_child) - 1), np.diff(first_child))


def read(path: Path) -> Trigrams:
    """Reads the file. Its trie runs backwards, from a word to the words before it."""
    with path.open("rb") as file:
        if file.read(len(MAGIC) + 1) != MAGIC + b"\3":
            raise ValueError(f"{path} is not a trigram trie")
        ones, twos, threes, _ = struct.unpack("<4I", file.read(16))
        bins = np.frombuffer(file.read(3 * 4 * BINS), "<f4").astype(np.float64)
        bigram_bins, _, trigram_bins = np.exp(LOG_BASE * bins).reshape(3, BINS)
        record = [("probability", "<f4"), ("backoff", "<f4"), ("next", "<u4")]
        unigrams = np.frombuffer(file.read(12 * (ones + 1)), record)

        def level(count: int, widths: list[int]) -> list[Ids]:
            return unpack(file.read(((count + 1) * sum(widths) + 7) // 8 + 8), count + 1, widths)

        middle, _, bigram, children = level(twos, [ones.bit_length(), 16, 16, threes.bit_length()])
        first, trigram = level(threes, [ones.bit_length(), 16])
        words = file.read()[4:].decode().split("\0")[:ones]

    # The header counts a few more n-grams than the trie holds, so trust the pointers.
    last = parents(unigrams["next"].astype(np.int64))
    pair = parents(children[: len(last) + 1])
    return Trigrams(
        words,
        np.exp(LOG_BASE * unigrams["probability"][:ones].astype(np.float64)),
        np.stack([middle[: len(last)], last], axis=1),
        bigram_bins[bigram[: len(last)]],
        np.stack([first[: len(pair)], middle[pair], last[pair]], axis=1),
        trigram_bins[trigram[: len(pair)]],
    )
