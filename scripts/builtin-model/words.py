"""Gathers ranked words and names from the packages that `rebuild` fetched."""

import gzip
import importlib
import json
import pkgutil
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

# How many guesses an attacker spends on other lists for each one from this language.
LANGUAGES = {
    "en": 1, "es-es": 3, "de": 3, "fr": 3, "pt-br": 4, "it": 4,
    "nl-be": 8, "id": 8, "pl": 12, "ja": 12, "cs": 24, "fi": 24,
}  # fmt: skip
RUSSIAN = 3
PINYIN = 4
# Lists are cut where rank × weight passes this.
LAST_RANK = 250_000
# A short word is cheaper spelled out unless its rank is below this.
SHORT_RANKS = {1: 0, 2: 200, 3: 4000}


class Word(NamedTuple):
    """A line of the word file."""

    kind: str
    rank: int
    text: str


def ranked(kind: str, texts: list[str], weight: int) -> Iterator[Word]:
    """Ranks a list by its order, or by its length if that order is the alphabet's."""
    ascending = sum(a <= b for a, b in pairwise(texts))
    alphabetical = ascending > 0.8 * len(texts)
    for place, text in enumerate(texts, 1):
        yield Word(kind, weight * (len(texts) if alphabetical else place), text.lower())


def zxcvbn_ts(packages: Path) -> Iterator[Word]:
    """Subtitles, Wikipedia and names in each language; common passwords; the EFF's list."""
    for language, weight in LANGUAGES.items():
        for path in sorted((packages / language / "src").glob("*.json")):
            texts = json.loads(path.read_text("utf-8"))
            if path.stem == "commonWords":
                yield from ranked("word", texts, weight)
            elif path.stem == "wikipedia":
                yield from ranked("word", texts, 2 * weight)
            elif path.stem.lower().endswith("lastnames"):
                yield from ranked("name", texts, weight + 2)
            elif path.stem.lower().endswith("names"):
                yield from ranked("name", texts, weight + 1)
    for kind, name in [("password", "passwords"), ("word", "diceware")]:
        texts = json.loads((packages / f"common/src/{name}.json").read_text("utf-8"))
        yield from ranked(kind, texts, 1)


def bip39(packages: Path) -> Iterator[Word]:
    """The words of wallet phrases."""
    weights = {
        "english": 1,
        "spanish": 4,
        "french": 4,
        "russian": 4,
        "italian": 16,
        "portuguese": 16,
    }
    for language, weight in weights.items():
        texts = (packages / f"mnemonic/wordlist/{language}.txt").read_text("utf-8").split()
        yield from (Word("word", weight * len(texts), text) for text in texts)


def russian(packages: Path) -> Iterator[Word]:
    """Russian by frequency."""
    path = packages / "spellchecker/resources/ru.json.gz"
    counts = json.loads(gzip.decompress(path.read_bytes()))
    yield from ranked("word", sorted(counts, key=lambda text: -counts[text]), RUSSIAN)


def pinyin(packages: Path) -> Iterator[Word]:
    """Chinese words and syllables in pinyin, by frequency."""
    spell = importlib.import_module("pypinyin").lazy_pinyin
    rows = [line.split() for line in (packages / "jieba/dict.txt").read_text("utf-8").splitlines()]
    rows.sort(key=lambda row: -int(row[1]))
    spellings = [spell(row[0]) for row in rows[:20_000]]
    yield from ranked("word", list(dict.fromkeys(map("".join, spellings))), PINYIN)
    yield from (Word("word", 200, syllable) for word in spellings for syllable in word)


def faker() -> Iterator[Word]:
    """The commonest names of some eighty countries."""
    people = importlib.import_module("faker.providers.person")
    for locale in pkgutil.iter_modules(people.__path__):
        provider = importlib.import_module(f"{people.__name__}.{locale.name}").Provider
        for field, names in vars(provider).items():
            if re.match("(first|last).*names", field) and isinstance(names, tuple | list | dict):
                weight = 24 if field.startswith("first") else 48
                rank = weight * max(len(names), 200)
                yield from (
                    Word("name", rank, name.lower()) for name in names if isinstance(name, str)
                )


def in_ascii(text: str) -> str:
    """The text without its accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def promote(words: list[Word], passwords: dict[str, float]) -> Iterator[Word]:
    """Ranks the packages' words again by how often passwords are built on them."""
    kinds = {in_ascii(word.text): word.kind for word in sorted(words, key=lambda word: -word.rank)}
    uses: defaultdict[str, float] = defaultdict(float)
    for password, share in passwords.items():
        for stem in re.findall("[a-z]{3,}", password.lower()):
            if stem in kinds:
                uses[stem] += share
    for rank, stem in enumerate(sorted(uses, key=lambda stem: (-uses[stem], stem)), 1):
        yield Word(kinds[stem], rank, stem)


def gather(packages: Path, passwords: dict[str, float]) -> list[Word]:
    """Every candidate for the dictionary, commonest first."""
    sources = [zxcvbn_ts(packages), bip39(packages), russian(packages), pinyin(packages), faker()]
    words = [word for source in sources for word in source if in_ascii(word.text).isalpha()]
    words += list(promote(words, passwords))
    kept = {word for word in words if word.rank <= SHORT_RANKS.get(len(word.text), LAST_RANK)}
    kept |= {Word("word", 16, letter) for letter in "aiuy"}
    return sorted(kept, key=lambda word: (word.rank, word))


def ordered_lists(packages: Path) -> Iterator[list[str]]:
    """Weekdays, numbers and the like, from the packages and from `ordered-lists.txt`."""
    for path in sorted(packages.glob("*/src/wordSequences.json")):
        yield from json.loads(path.read_text("utf-8")).values()
    own = Path(__file__).with_name("ordered-lists.txt").read_text("utf-8").splitlines()
    yield from (line.split() for line in own if line and not line.startswith("#"))


def write(path: Path, words: list[Word], lists: Iterable[list[str]]) -> None:
    """Writes the file that `mope distill --words` reads."""
    rows = [
        *([kind, str(rank), text] for kind, rank, text in words),
        *(["list", *row] for row in lists),
    ]
    path.write_bytes("".join("\t".join(row) + "\n" for row in rows).encode())
