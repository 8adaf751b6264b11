"""Back-off trigram models over one vocabulary, held in sorted arrays.

An n-gram's key is its words' ids in 20 bits each, the last word lowest.
"""

from typing import NamedTuple

import numpy as np
from sphinx import Floats, Ids

WIDTH = 20
# Id 0 is no word, so that n-grams of different orders never share a key.
UNKNOWN, START, END = 1, 2, 3
DISCOUNT = 0.85


def tail(keys: Ids, order: int) -> Ids:
    """The last words of n-grams."""
    return keys & (1 << WIDTH * order) - 1


def pack(columns: Ids) -> Ids:
    """The keys of n-grams that are given as rows of ids."""
    keys = np.zeros(len(columns), np.int64)
    for column in columns.T:
        keys = keys << WIDTH | column
    return keys


class Table(NamedTuple):
    """Values by sorted key."""

    keys: Ids
    values: Floats

    @classmethod
    def summed(cls, keys: Ids, values: Floats) -> "Table":
        """Adds up the values of equal keys."""
        distinct, index = np.unique(keys, return_inverse=True)
        return cls(distinct, np.bincount(index, values).astype(np.float64))

    def get(self, keys: Ids, default: Floats | float) -> Floats:
        """Looks keys up."""
        at = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[at] == keys, self.values[at], default)


class Model:
    """Conditional probabilities of the n-grams seen, and each history's back-off weight."""

    def __init__(self, unigram: Floats) -> None:
        self.unigram = unigram / unigram.sum()
        self.seen: list[Table] = []
        self.weights: list[Table] = []

    def extend(self, seen: Table) -> None:
        """Adds the next order. What a history's n-grams leave over goes to the order below."""
        histories = seen.keys >> WIDTH
        below = self.probability(seen.keys, len(self.seen) + 1)
        taken, taken_below = Table.summed(histories, seen.values), Table.summed(histories, below)
        left, left_below = (np.maximum(1 - table.values, 0.01) for table in (taken, taken_below))
        self.seen.append(seen)
        self.weights.append(Table(taken.keys, left / left_below))

    def probability(self, keys: Ids, order: int) -> Floats:
        """The probability of each last word, given the `order - 1` before it."""
        result: Floats = self.unigram[tail(keys, 1)]
        for length, seen, weights in zip(
            range(2, order + 1), self.seen, self.weights, strict=False
        ):
            ngrams = tail(keys, length)
            result = seen.get(ngrams, result * weights.get(ngrams >> WIDTH, 1.0))
        return result

    def going_on(self, keys: Ids, order: int) -> Floats:
        """The same, given that the text goes on. The meter prices a password's length itself."""
        result = self.probability(keys, order)
        if self.unigram[END]:
            result /= np.maximum(1 - self.probability(keys >> WIDTH << WIDTH | END, order), 0.05)
        return result


def trigrams(texts: list[list[int]]) -> Ids:
    """Every word with the two before it. A text's first word has only the start before it."""
    ids = np.array([id for text in texts for id in (0, START, *text)], np.int64)
    keys = pack(np.stack([ids[:-2], ids[1:-1], ids[2:]], axis=1))
    words: Ids = keys[ids[2:] > END]
    return words


def train(texts: list[list[int]], size: int) -> Model:
    """Interpolated absolute discounting (Ney, Essen and Kneser)."""
    keys = trigrams(texts)
    model = Model(np.bincount(tail(keys, 1), minlength=size).astype(np.float64))
    for order, ngrams in [(2, tail(keys, 2)), (3, keys[keys >> 2 * WIDTH > 0])]:
        counts = Table.summed(ngrams, np.ones(len(ngrams)))
        histories = counts.keys >> WIDTH
        total = Table.summed(histories, counts.values).get(histories, 0.0)
        kinds = Table.summed(histories, np.ones(len(histories))).get(histories, 0.0)
        spread = DISCOUNT * kinds * model.probability(counts.keys, order - 1)
        model.extend(Table(counts.keys, (counts.values - DISCOUNT + spread) / total))
    return model
