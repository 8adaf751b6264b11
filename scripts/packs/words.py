"""Ranked words, and the lists of them in the data folder and the packages."""

import gzip
import importlib
import json
import pkgutil
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import files
import locales
import spelling
from files import Folders

BIP39 = {
    "en": "english", "es": "spanish", "fr": "french", "ru": "russian", "it": "italian",
    "pt": "portuguese", "cs": "czech", "tr": "turkish", "ja": "japanese", "ko": "korean",
}  # fmt: skip
SCOWL = re.compile(r"(english|american|british|variant_[12]|special)-([a-z-]+)\.(\d+)")


class Word(NamedTuple):
    """A line of a word file. Its kind is `word`, `name`, `password` or `suffix`."""

    kind: str
    rank: int
    text: str


def ranked(kind: str, texts: Iterable[str], weight: int = 1) -> Iterator[Word]:
    """Ranks a list by its order."""
    for place, text in enumerate(texts, 1):
        if word := spelling.word(text):
            yield Word(kind, weight * place, word)


def unordered(kind: str, texts: list[str], weight: int = 1) -> Iterator[Word]:
    """Ranks a list by its length."""
    return (word._replace(rank=weight * len(texts)) for word in ranked(kind, texts))


def scaled(words: Iterable[Word], weight: int) -> Iterator[Word]:
    """A list that gets one guess in `weight`."""
    return (Word(kind, weight * rank, text) for kind, rank, text in words)


def by_frequency(counts: Mapping[str, float]) -> list[str]:
    """Commonest first, and the same on every run."""
    return sorted(counts, key=lambda text: (-counts[text], text))


def best(words: Iterable[Word]) -> dict[str, Word]:
    """Each text at its least rank."""
    result: dict[str, Word] = {}
    for word in words:
        if word.text not in result or word.rank < result[word.text].rank:
            result[word.text] = word
    return result


def shares(rows: Iterable[tuple[int, str]]) -> dict[str, float]:
    """Each word's share of a counted list."""
    counts: Counter[str] = Counter()
    for count, text in rows:
        counts[spelling.word(text)] += count
    total = counts.total()
    return {text: count / total for text, count in counts.items() if text}


def zxcvbn_ts_files(folders: Folders, code: str) -> list[Path]:
    """The lists in a language's package, if it has one."""
    name = locales.ZXCVBN_TS.get(code, code)
    return sorted(folders.npm.glob(f"@zxcvbn-ts/language-{name}/src/*.json"))


@cache
def zxcvbn_ts(folders: Folders, code: str) -> list[Word]:
    """Subtitles, Wikipedia and names in a language; in `common`, passwords and the EFF's list."""
    lists = {
        "commonwords": ("word", 1), "wikipedia": ("word", 2), "lastnames": ("name", 3),
        "names": ("name", 2), "passwords": ("password", 1), "diceware": ("word", 1),
    }  # fmt: skip
    words: list[Word] = []
    for path in zxcvbn_ts_files(folders, code):
        if name := next((name for name in lists if path.stem.lower().endswith(name)), None):
            kind, weight = lists[name]
            texts = json.loads(path.read_text("utf-8"))
            # Japanese first names are in the order of their kana.
            kana = code == "ja" and path.stem == "firstnames"
            alphabetical = kana or sum(a <= b for a, b in pairwise(texts)) > 0.8 * len(texts)
            words += (unordered if alphabetical else ranked)(kind, texts, weight)
    return words


def bip39(folders: Folders, code: str) -> list[Word]:
    """The words of wallet phrases."""
    if code not in BIP39:
        return []
    texts = files.lines(folders.python / f"mnemonic/wordlist/{BIP39[code]}.txt")
    return list(unordered("word", texts))


def generators(folders: Folders) -> list[Word]:
    """What English passphrase generators draw from."""
    eff = [word for word in zxcvbn_ts(folders, "common") if word.kind == "word"]
    return eff + bip39(folders, "en")


def spellchecker(folders: Folders, code: str) -> Iterator[Word]:
    """A spelling checker's words, which go further down than the other lists."""
    path = folders.python / f"spellchecker/resources/{code}.json.gz"
    if path.exists():
        counts = json.loads(gzip.decompress(path.read_bytes()))
        # Words that were never seen all have the least count, and so no order.
        least = Counter(counts.values()).most_common(1)[0][0]
        yield from ranked("word", by_frequency({t: n for t, n in counts.items() if n > least}))


@cache
def faker() -> dict[str, list[Word]]:
    """The commonest names of some eighty countries, by language."""
    people = importlib.import_module("faker.providers.person")
    result: dict[str, list[Word]] = {}
    for locale in pkgutil.iter_modules(people.__path__):
        provider = importlib.import_module(f"{people.__name__}.{locale.name}").Provider
        words = result.setdefault(locale.name.split("_")[0], [])
        for field, names in vars(provider).items():
            if re.match("(first|last).*names", field) and isinstance(names, tuple | list | dict):
                rank = (2 if field.startswith("first") else 4) * max(len(names), 200)
                texts = (spelling.word(n) for n in names if isinstance(n, str) and " " not in n)
                words += (Word("name", rank, text) for text in texts if text)
    return result


@cache
def census(folders: Folders) -> list[Word]:
    """First names and surnames of the United States, and the popular names of other countries."""

    def names(name: str) -> list[str]:
        return files.lines(folders.data / f"words/{name}.txt")

    world = [name for name in names("world-names") if " " not in name]
    return [
        *ranked("name", names("male-names"), 2),
        *ranked("name", names("female-names"), 2),
        *ranked("name", names("surnames"), 3),
        *unordered("name", world, 2),
    ]


@cache
def scowl(folders: Folders, *categories: str) -> dict[str, int]:
    """The tier of each word in SCOWL, from 10 for the commonest to 95."""
    tiers: dict[str, int] = {}
    for path in sorted((folders.debian / "share/dict/scowl").iterdir()):
        if (name := SCOWL.fullmatch(path.name)) and name[2] in categories:
            for text in files.lines(path):
                if not text.endswith("'s") and (word := spelling.word(text)):
                    tiers[word] = min(tiers.get(word, 100), int(name[3]))
    return tiers


def all_of_scowl(folders: Folders) -> list[str]:
    """Its words in every country's spelling, and its abbreviations."""
    paths = sorted((folders.debian / "share/dict/scowl").iterdir())
    return [text for path in paths for text in files.lines(path) if not text.endswith("'s")]


def promote(known: Mapping[str, Word], passwords: Mapping[str, float]) -> Iterator[Word]:
    """Ranks known words again by how often passwords are built on them.

    A stem that no word list has is left out, since a pack holds passwords only as fingerprints.
    """
    plain = {spelling.unaccented(text): word for text, word in known.items()}
    uses: dict[str, float] = {}
    for password, share in passwords.items():
        for stem in re.findall("[a-z]{3,}", password.lower()):
            if stem in plain:
                uses[stem] = uses.get(stem, 0) + share
    for rank, stem in enumerate(by_frequency(uses), 1):
        yield Word(plain[stem].kind, rank, stem)


def write(path: Path, words: Iterable[Word], lists: Iterable[list[str]] = ()) -> None:
    """Writes a word file, commonest first, and then the words that have a known order."""
    rows = sorted(words, key=lambda word: (word.rank, word))
    distinct = dict.fromkeys(("list", *row) for row in lists)
    files.write(path, [*rows, *distinct])
