"""Writes the words that a browser always gets, and the candidates for the room that is left."""

from collections.abc import Iterator

import chinese
import computing
import english_words
import kinds
import locales
import passwords
import sequences
import spelling
import words
from files import Folders
from words import Word

# How many guesses an attacker spends on other lists for each one from this language.
LANGUAGES = {
    "es": 3, "de": 3, "fr": 3, "pt": 4, "it": 4, "nl": 8, "id": 8, "pl": 12, "ja": 12,
    "cs": 24, "fi": 24,
}  # fmt: skip
BIP39 = {"es": 4, "fr": 4, "ru": 4, "it": 16, "pt": 16}
RUSSIAN = 3
PINYIN = 4
FAKER = 12
# Lists are cut where rank × weight passes this.
LAST_RANK = 250_000
# Words up to this rank always get in, and so do those that passphrase generators draw from.
ALWAYS_KEPT = 2_048
# Other languages have packs of their own, so here they wait this many times longer.
FOREIGN_DELAY = 2
LAST_TIER = 50
EVERYDAY_RANK = 30_000
# Languages that cost at most this many bits give their ordered lists and their word for password.
MAJOR_BITS = 4
SUFFIXES = """
    s es d ed ing r er rs ers st est ly y ness ment ments able ible ful less ish ist ists ism ity
    al ally ic ical ion ions ation ations ive ous ize ized ise ised en or ors ings man men ship hood
    like ance ence ant ent ary ery age ee ess ie ies ier ily n ling led ted ting ned ning ped ping
""".split()


def pinyin(folders: Folders) -> Iterator[Word]:
    """Chinese words and syllables in pinyin, by frequency."""
    spellings = [chinese.syllables(word.text) for word in chinese.dictionary(folders)[:20_000]]
    yield from words.ranked("word", list(dict.fromkeys(map("".join, spellings))), PINYIN)
    yield from (Word("word", 200, syllable) for word in spellings for syllable in word)


def foreign(folders: Folders) -> Iterator[Word]:
    """The commonest words of the largest other languages, and names from everywhere."""
    for code, weight in LANGUAGES.items():
        yield from words.scaled(words.zxcvbn_ts(folders, code), weight)
    for code, weight in BIP39.items():
        yield from words.scaled(words.bip39(folders, code), weight)
    yield from words.scaled(words.spellchecker(folders, "ru"), RUSSIAN)
    yield from pinyin(folders)
    for names in words.faker().values():
        yield from words.scaled(names, FAKER)


def suffixes(folders: Folders) -> Iterator[Word]:
    """English endings, ranked by the inverse of how many words they make from other words."""
    known = {text for text, tier in words.scowl(folders, "words").items() if tier <= LAST_TIER}
    stems = [text for text in known if len(text) >= 4]
    uses = {suffix: sum(stem + suffix in known for stem in stems) for suffix in SUFFIXES}
    total = sum(uses.values())
    for suffix, count in uses.items():
        yield Word("suffix", min(max(round(total / (count + 1)), 2), 200), suffix)


def write(folders: Folders) -> None:
    """Writes `core/words.tsv` and `core/later-words.tsv`."""
    major = [language for language in locales.languages() if language.bits <= MAJOR_BITS]
    found = english_words.everyday(folders, LAST_TIER)
    found += words.scaled(foreign(folders), FOREIGN_DELAY)
    for code, bits, _ in major:
        for rank, parts in computing.terms(folders, code):
            if rank <= 100 and (text := spelling.word("".join(parts))):
                found.append(Word("word", round(rank * 4**bits), text))
    common = [word for word in words.zxcvbn_ts(folders, "common") if word.kind == "password"]
    # A common password is called a word or a name if it is a common one of those too.
    known = words.best([*found, *(word._replace(rank=EVERYDAY_RANK) for word in common)])
    found += words.promote(known, passwords.frequencies(folders.data)[0])

    def is_kept(word: Word) -> bool:
        return english_words.is_worthwhile(word) if len(word.text) < 4 else word.rank <= LAST_RANK

    kept = [*filter(is_kept, [*found, *common]), *words.generators(folders)]
    kept += (Word("word", 16, letter) for letter in "aiuy")
    settled = [
        kinds.settled(folders, word._replace(kind=known.get(text, word).kind))
        for text, word in words.best(kept).items()
    ]
    codes = ["en", *(language.code for language in major)]
    lists = [texts for code in codes for texts in sequences.of(folders, code)]
    generated = {word.text for word in words.generators(folders)}
    first = {word for word in settled if word.rank <= ALWAYS_KEPT or word.text in generated}
    words.write(folders.sources / "core/words.tsv", [*first, *suffixes(folders)], lists)
    words.write(folders.sources / "core/later-words.tsv", set(settled) - first)
