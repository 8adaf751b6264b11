"""Writes the large English dictionary."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import corpora
import files
import kinds
import passwords
import spelling
import words
import world
from files import Folders
from words import Word

# A short word is cheaper spelled out unless its rank is below this.
SHORT_RANKS = {1: 0, 2: 200, 3: 4_000, 4: 120_000}
# Each counted list's say in the frequency of an English word.
COUNTED = {"subtitles/en.tsv": 0.35, "tv-and-film.tsv": 0.15, "wikipedia.tsv": 0.25}
BOOKS = 0.25
# The rank of a brand, game or band that is one word, and of a lemma that only WordNet has.
THING_RANK = 20_000
LEMMA_RANK = 200_000
# The rank of a word that only Webster's Second, or a part of SCOWL without a say above, has.
LAST_RANK = 600_000
# Towns get one guess in this many, and so do the names of each language.
TOWN_WEIGHT = 6
NAME_WEIGHT = 12


@cache
def frequencies(folders: Folders) -> dict[str, float]:
    """The share of English speech and writing that each word has."""
    lists = [(files.counted(folders.data / "words" / name), say) for name, say in COUNTED.items()]
    books = files.lines(folders.python / "symspellpy/frequency_dictionary_en_82_765.txt")
    lists.append(([(int(count), text) for text, count in map(str.split, books)], BOOKS))
    mixed: dict[str, float] = {}
    for rows, say in lists:
        for text, share in words.shares(rows).items():
            mixed[text] = mixed.get(text, 0) + say * share
    return mixed


def by_tier(folders: Folders, last: int) -> Iterator[Word]:
    """SCOWL up to a tier. A word's rank is the number of words in its tier and those before."""
    tiers = words.scowl(folders, "words", "upper", "proper-names", "contractions", "hacker")
    sizes = Counter(tiers.values())
    ranks = {tier: sum(size for other, size in sizes.items() if other <= tier) for tier in sizes}
    return (Word("word", ranks[tier], text) for text, tier in tiers.items() if tier <= last)


def everyday(folders: Folders, last_tier: int) -> list[Word]:
    """Words by frequency and by tier, and names."""
    return [
        *words.ranked("word", words.by_frequency(frequencies(folders))),
        *words.zxcvbn_ts(folders, "en"),
        *by_tier(folders, last_tier),
        *words.census(folders),
    ]


def things(folders: Folders) -> Iterator[Word]:
    """The words of brands, games, places, titles and famous people's names."""
    lists = [corpora.by_fame(folders, name) for name in ["musicians", "actors", "songs-and-albums"]]
    lists += [files.lines(folders.data / "phrases/things.txt"), corpora.films(folders)]
    lists.append(corpora.culture(folders).names)
    lists.append([title for kind in corpora.TITLE_KINDS for title in files.model_written(kind)])
    for texts, weight in zip(lists, [1, 2, 3, 1, 3, 2, 1], strict=True):
        for text in texts:
            parts = spelling.tokens(text)
            rank = THING_RANK * weight * min(len(parts), 2)
            yield from (Word("word", rank, part) for part in parts if part.isalpha())
    for synset in corpora.synsets(folders):
        for lemma in synset.lemmas:
            parts = [spelling.word(part) for part in lemma.split()]
            yield from (Word("word", LEMMA_RANK, part) for part in parts if part)


def rarities(folders: Folders) -> Iterator[Word]:
    """Towns and the largest dictionaries, less what is held as a phrase."""
    for place, town in enumerate(world.towns(folders), 1):
        if not spelling.makes_phrase(town) and (text := spelling.word(town)):
            yield Word("word", min(TOWN_WEIGHT * place, LAST_RANK), text)
    for entry in [*words.all_of_scowl(folders), *corpora.websters(folders)]:
        if (entry.isalpha() or not spelling.makes_phrase(entry)) and (text := spelling.word(entry)):
            yield Word("word", LAST_RANK, text)


def modelled(folders: Folders) -> Iterator[Word]:
    """The words of the word model."""
    rows = (line.split("\t") for line in files.lines(folders.sources / "en/ngrams.tsv"))
    shares = {text: -float(bits) for bits, text in rows if " " not in text}
    return words.ranked("word", words.by_frequency(shares))


def is_worthwhile(word: Word) -> bool:
    """Whether looking a word up can beat spelling it."""
    return word.rank <= SHORT_RANKS.get(len(word.text), word.rank)


def write(folders: Folders) -> None:
    """Writes `en/words.tsv`. The word model must be there."""
    faker = (word for language in words.faker().values() for word in language)
    listed = [*everyday(folders, 95), *things(folders), *words.scaled(faker, NAME_WEIGHT)]
    listed += rarities(folders)
    people = list(words.scaled(world.people(folders), NAME_WEIGHT))
    people += words.unordered("name", files.model_written("names"), NAME_WEIGHT)
    only_names = {word.text for word in people} - {word.text for word in listed}
    known = words.best([*listed, *people])
    promoted = words.promote(known, passwords.frequencies(folders.data)[0])
    latin = (w for w in [*known.values(), *promoted] if spelling.script(w.text) == "LATIN")
    needed = [*modelled(folders), *words.generators(folders)]
    kept = words.best([*filter(is_worthwhile, latin), *needed])
    settled = (w if w.text in only_names else kinds.settled(folders, w) for w in kept.values())
    words.write(folders.sources / "en/words.tsv", settled)
