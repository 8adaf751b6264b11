"""Writes the English word model: a mixture of trigram models, pruned for constant back-off."""

import zlib
from collections.abc import Iterable

import backoff
import corpora
import files
import numpy as np
import spelling
import sphinx
from backoff import END, START, UNKNOWN, WIDTH, Model, Table, pack, tail
from files import Folders
from sphinx import Floats, Ids

UNIGRAMS = 70_000
OTHERS = 1_100_000
# What the meter adds when it backs off to a bigram, and from a word to a unigram.
TO_BIGRAM = 1.0
TO_UNIGRAM = 1.5
# Asking for 2 bits leaves room for rarer n-grams, but held-out text then costs more.
LEAST_GAIN = 1.0
# The share of words that are the first of their password.
FIRST = 0.25
# Past these ranks a short word is an abbreviation, which would only explain random letters.
SHORT_RANKS = {1: 30, 2: 3_000, 3: 25_000}
# One text in this many is held out to choose the mixture's weights.
HELD_OUT = 16


class Vocabulary:
    """Gives each word an id as it is met."""

    def __init__(self) -> None:
        self.ids = {"": 0, "<unk>": UNKNOWN, "<s>": START, "</s>": END}

    def id(self, word: str) -> int:
        """Numbers and words that are not English all count as unknown."""
        if word in self.ids or (word.isascii() and word.isalpha()):
            return self.ids.setdefault(word, len(self.ids))
        return UNKNOWN

    def encode(self, texts: Iterable[str]) -> list[list[int]]:
        """The distinct texts as ids."""
        distinct = {tuple(spelling.tokens(spelling.unaccented(text))): None for text in texts}
        return [[self.id(word) for word in words] for words in distinct if words]


def speech(folders: Folders, vocabulary: Vocabulary) -> Model:
    """PocketSphinx's model. Words that differ by an apostrophe are merged."""
    model = sphinx.read(folders.debian / "share/pocketsphinx/model/en-us/en-us.lm.bin")
    plain = (word if word[0] == "<" else spelling.word(word.strip("'.")) for word in model.words)
    ids = np.array([vocabulary.id(word) if word else UNKNOWN for word in plain])
    unigram = np.where(ids == START, model.unigram[ids == END], model.unigram)
    pairs = Table.summed(pack(model.bigrams), unigram[model.bigrams[:, 0]] * model.bigram)
    triples = pairs.get(pack(model.trigrams[:, :2]), 0.0) * model.trigram

    ones = np.bincount(ids, unigram, 1 << WIDTH).astype(np.float64)
    twos = Table.summed(pack(ids[model.bigrams]), unigram[model.bigrams[:, 0]] * model.bigram)
    threes = Table.summed(pack(ids[model.trigrams[triples > 0]]), triples[triples > 0])
    merged = Model(np.where(np.arange(len(ones)) == START, 0, ones))
    merged.extend(Table(twos.keys, twos.values / ones[twos.keys >> WIDTH]))
    merged.extend(Table(threes.keys, threes.values / twos.get(threes.keys >> WIDTH, np.inf)))
    return merged


def books(folders: Folders, vocabulary: Vocabulary) -> Model:
    """SymSpell's words and bigrams, under the commonest trigrams of Google Books."""

    def read(rows: Iterable[list[str]]) -> Table:
        columns = [([vocabulary.id(word) for word in row[:-1]], float(row[-1])) for row in rows]
        ids, counts = zip(*columns, strict=True)
        return Table.summed(pack(np.array(ids)), np.array(counts))

    def symspell(name: str) -> Table:
        rows = files.lines(folders.python / f"symspellpy/frequency_{name}.txt")
        return read(spelling.lower(row).lstrip("\ufeff").split() for row in rows)

    def conditional(ngrams: Table, history: Floats) -> Table:
        # The lists were counted on different corpora, so a history may seem rarer than its uses.
        uses = Table.summed(ngrams.keys >> WIDTH, ngrams.values).get(ngrams.keys >> WIDTH, 0.0)
        return Table(ngrams.keys, ngrams.values / np.maximum(history, uses / 0.8))

    ones, twos = symspell("dictionary_en_82_765"), symspell("bigramdictionary_en_243_342")
    model = Model(np.bincount(ones.keys, ones.values, 1 << WIDTH).astype(np.float64))
    model.extend(conditional(twos, twos.values.sum() * model.unigram[twos.keys >> WIDTH]))

    ngrams = files.counted(folders.data / "phrases/ngrams/english.tsv")
    rows = [[*text.lower().split(), str(count)] for count, text in ngrams]
    pairs, triples = (read(row for row in rows if len(row) == order + 1) for order in (2, 3))
    model.extend(conditional(triples, pairs.get(triples.keys >> WIDTH, pairs.values.min())))
    return model


def texts(folders: Folders, vocabulary: Vocabulary) -> dict[str, list[list[int]]]:
    """The corpora that are small enough to count here."""
    titles = corpora.films(folders) + corpora.by_fame(folders, "songs-and-albums")
    titles += (name for name in corpora.culture(folders).names if name.count(" ") >= 2)
    quoted = [fortune.text for fortune in corpora.fortunes(folders)]
    quoted += corpora.culture(folders).quotations
    quoted += files.lines(folders.data / "phrases/sayings.txt") + corpora.idioms(folders)
    said = [sentence for text in quoted for sentence in corpora.sentences(text)]
    said += corpora.by_fame(folders, "sentences/en")
    known = files.lines(folders.data / "phrases/things.txt")
    known += corpora.by_fame(folders, "actors") + corpora.by_fame(folders, "musicians")
    for synset in corpora.synsets(folders):
        said += synset.examples
        known += [lemma for lemma in synset.lemmas if " " in lemma]
        known += synset.definition.split(";")
    known += [part for verse in corpora.verses(folders).values() for part in verse.split(":")]
    return {
        "titles": vocabulary.encode(titles),
        "sentences": vocabulary.encode(said),
        "reference": vocabulary.encode(known),
    }


def is_held_out(text: list[int]) -> bool:
    """Picks texts by a hash, so that a title that is also a saying is held out of both."""
    return zlib.crc32(repr(text).encode()) % HELD_OUT == 0


def fit(models: list[Model], samples: list[Ids]) -> Floats:
    """The weights under which the samples, each with the same say, are likeliest (by EM)."""
    keys = np.concatenate(samples)
    say = np.concatenate([np.full(len(sample), 1 / len(sample)) for sample in samples])
    likelihood = np.stack([model.going_on(keys, 3) for model in models], axis=1) + 1e-12
    weights = np.full(len(models), 1 / len(models))
    for _ in range(40):
        shares = likelihood * weights
        weights = say @ (shares / shares.sum(axis=1, keepdims=True)) / say.sum()
    return weights


class Mixture:
    """A weighted sum of models."""

    def __init__(self, models: list[Model], weights: Floats) -> None:
        self.models, self.weights = models, weights

    def bits(self, keys: Ids, order: int) -> Floats:
        """The surprise of each n-gram's last word."""
        total = np.full(len(keys), 1e-12)
        for weight, model in zip(self.weights, self.models, strict=True):
            total += weight * model.going_on(keys, order)
        bits: Floats = np.maximum(-np.log2(total), 0.0)
        return bits

    def candidates(self, order: int, known: Floats) -> Ids:
        """The n-grams that some model has seen, and whose words all have a finite cost."""
        keys = np.sort(np.concatenate([model.seen[order - 2].keys for model in self.models]))
        keys = keys[np.diff(keys, prepend=0) > 0]
        for place in range(order):
            keys = keys[np.isfinite(known[tail(keys >> WIDTH * place, 1)])]
        return keys


def unigrams(mixture: Mixture, words: list[str]) -> Floats:
    """The bits of each word that is kept, and infinity for the others."""
    bits = mixture.bits(np.arange(len(words)), 1)
    order = [id for id in np.argsort(bits, kind="stable").tolist() if id > END]
    kept = [id for rank, id in enumerate(order) if rank < SHORT_RANKS.get(len(words[id]), 1e9)]
    result = np.full(len(words), np.inf)
    result[kept[:UNIGRAMS]] = bits[kept[:UNIGRAMS]]
    result[START] = -np.log2(FIRST)
    return result


def prune(mixture: Mixture, unigram: Floats) -> tuple[Table, Table]:
    """The bigrams and trigrams with the most probability × gain."""
    twos, threes = mixture.candidates(2, unigram), mixture.candidates(3, unigram)
    twos = np.union1d(twos, tail(threes, 2))
    pairs = Table(twos, mixture.bits(twos, 2))
    backed_off = unigram[tail(twos, 1)] + np.where(twos >> WIDTH == START, 0, TO_UNIGRAM)
    pair_gain = backed_off - pairs.values
    pair_worth = pair_gain * np.exp2(-unigram[twos >> WIDTH] - pairs.values)
    pair_worth[pair_gain < LEAST_GAIN] = 0

    # A bigram that is kept only to carry trigrams must not cost more than its absence would.
    carried = np.minimum(pairs.values, unigram[tail(twos, 1)] + TO_UNIGRAM - TO_BIGRAM)
    suffix = np.searchsorted(twos, tail(threes, 2))
    bits = mixture.bits(threes, 3)
    gain = carried[suffix] + TO_BIGRAM - bits
    history = unigram[threes >> 2 * WIDTH] + pairs.get(threes >> WIDTH, np.inf)
    worth = np.where(gain < LEAST_GAIN, 0, gain * np.exp2(-history - bits))

    np.maximum.at(pair_worth, suffix, worth)
    least = np.sort(np.concatenate([pair_worth, worth]))[-OTHERS - 1]
    keep_pair, keep = pair_worth > least, worth > least
    return Table(twos[keep_pair], carried[keep_pair]), Table(threes[keep], bits[keep])


def cost(keys: Ids, unigram: Floats, pairs: Table, triples: Table) -> float:
    """The mean bits a word, as the meter backs off, over the words that it knows."""
    keys = keys[np.isfinite(unigram[tail(keys, 1)])]
    first = keys >> WIDTH == START
    bits = unigram[tail(keys, 1)] + np.where(first, 0, TO_UNIGRAM)
    pair = pairs.get(tail(keys, 2), np.inf) + np.where(first, 0, TO_BIGRAM)
    return float(triples.get(keys, np.where(np.isfinite(pair), pair, bits)).mean())


def write(folders: Folders) -> None:
    """Writes `en/ngrams.tsv`, and prints what held-out text costs."""
    vocabulary = Vocabulary()
    published = [speech(folders, vocabulary), books(folders, vocabulary)]
    corpus = texts(folders, vocabulary)
    samples = {
        "film titles": vocabulary.encode(corpora.films(folders)),
        "sentences": corpus["sentences"],
    }
    tests = {
        name: backoff.trigrams([text for text in sample if len(text) > 1 and is_held_out(text)])
        for name, sample in samples.items()
    }
    words = list(vocabulary.ids)

    # The weights, and the figures that are printed, come from models that never saw the tests.
    seen = ([text for text in part if not is_held_out(text)] for part in corpus.values())
    models = published + [backoff.train(part, 1 << WIDTH) for part in seen]
    weights = fit(models, list(tests.values()))
    trial = Mixture(models, weights)
    unigram = unigrams(trial, words)
    pruned = prune(trial, unigram)
    for name, keys in tests.items():
        print(f"held-out {name}: {cost(keys, unigram, *pruned):.2f} bits a known word")

    models = published + [backoff.train(part, 1 << WIDTH) for part in corpus.values()]
    mixture = Mixture(models, weights)
    unigram = unigrams(mixture, words)
    known = np.flatnonzero(np.isfinite(unigram))[1:]
    rows = []
    for order, table in enumerate([Table(known, unigram[known]), *prune(mixture, unigram)], 1):
        columns = [tail(table.keys >> WIDTH * place, 1).tolist() for place in range(order)]
        spelled = zip(*([words[id] for id in column] for column in reversed(columns)), strict=True)
        ngrams = sorted(zip(map(" ".join, spelled), table.values.tolist(), strict=True))
        rows += [(f"{bits:.2f}", ngram) for ngram, bits in ngrams]
    files.write(folders.sources / "en/ngrams.tsv", rows)
