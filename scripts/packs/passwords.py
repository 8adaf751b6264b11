"""Merges the password lists of a data folder into one estimate of each password's frequency."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import files
from files import Folders, lines

# Each list's say in the mixture, and the number of accounts that its counts are out of.
COUNTED = {
    "top/pwdb.tsv": (0.40, 1e9),
    "top/burnett.tsv": (0.15, 1e7),
    "sites/phpbb.tsv": (0.15, 255e3),
    "sites/myspace.tsv": (0.03, 41e3),
    "sites/hotmail.tsv": (0.005, 9e3),
}
# These have an order but no counts, so they get Zipf's law.
RANKED = {
    "top/xato.txt": 0.10,
    "top/chinese.txt": 0.05,
    "top/french.txt": 0.03,
    "top/languages/*.txt": 0.003,
}
# This one goes on where `xato.txt` ends. About one password in three is long enough for it.
LONG = ("top/xato-8-or-more.txt", "top/xato.txt", 3)
# The default of a single product is as likely as the password of this rank.
DEFAULTS = ("top/vendor-defaults.tsv", 200_000)
# This one is in alphabetical order, so each password gets a typical frequency for a top 100,000.
UNORDERED = {"top/ncsc.txt": (0.10, 1e-6)}
# A password that is published as an example is at least as likely as the password of this rank.
EXAMPLE_RANK = 20_000
# A site's password is common only if this many of its accounts have it.
LEAST_COUNT = 3
# The most that one site adds to a frequency, so that its own name is no top password.
SITE_LIMIT = 5e-6


def zipf(rank: int) -> float:
    """The share of accounts that typically have the password of this rank."""
    return float(0.005 * rank**-0.8)


@cache
def frequencies(data: Path) -> tuple[dict[str, float], set[str]]:
    """The share of accounts that have each common password, and the passwords that are rare."""
    common: defaultdict[str, float] = defaultdict(float)
    rare: set[str] = set()
    for name, (weight, accounts) in COUNTED.items():
        for line in lines(data / name):
            count, password = line.split("\t", 1)
            if int(count) >= LEAST_COUNT:
                # Small counts overstate a frequency (Good and Turing).
                share = weight * (int(count) - 2) / accounts
                common[password] += min(share, SITE_LIMIT) if name.startswith("sites/") else share
            else:
                rare.add(password)
    for pattern, weight in RANKED.items():
        for path in sorted(data.glob(pattern)):
            for rank, password in enumerate(lines(path), 1):
                common[password] += weight * zipf(rank)
    long, whole, thinning = LONG
    counted = set(lines(data / whole))
    for rank, password in enumerate(lines(data / long), 1):
        if password not in counted:
            common[password] += RANKED[whole] * zipf(max(thinning * rank, len(counted)))
    for name, (weight, frequency) in UNORDERED.items():
        for password in lines(data / name):
            common[password] += weight * frequency
    defaults, rank = DEFAULTS
    least = sorted(common.values(), reverse=True)[:rank][-1]
    for line in lines(data / defaults):
        products, password = line.split("\t", 1)
        if password:
            common[password] += least * int(products)
    return dict(common), rare - common.keys()


def examples() -> Iterator[str]:
    """Published examples, and the usual ways to type those that are plain words."""
    for example in files.model_written("example-passwords"):
        yield example
        parts = example.split()
        if len(parts) > 1 and all(map(str.isalpha, parts)):
            for cased in [example, example.lower(), example.capitalize(), example.title()]:
                yield from (separator.join(cased.split()) for separator in ["", " ", "-"])


def with_examples(common: dict[str, float]) -> dict[str, float]:
    """The frequencies with the examples, which are for the tables alone and teach no model."""
    least = sorted(common.values(), reverse=True)[:EXAMPLE_RANK][-1]
    return common | {example: max(least, common.get(example, 0)) for example in examples()}


def for_table(common: dict[str, float]) -> Counter[str]:
    """Counts in the order of the frequencies, none too small for the table."""
    return Counter(
        {password: LEAST_COUNT + round(1e10 * share) for password, share in common.items()}
    )


def write_counts(path: Path, counts: Counter[str]) -> None:
    """Writes `count<TAB>password` lines in an order that depends on nothing else."""
    rows = sorted(counts.items(), key=lambda row: (-row[1], row[0]))
    files.write(path, ((count, password) for password, count in rows))


def write(folders: Folders) -> None:
    """Writes the same candidates for both tables. The packer prunes them."""
    common = with_examples(frequencies(folders.data)[0])
    for pack in ["core", "passwords"]:
        write_counts(folders.sources / pack / "passwords.tsv", for_table(common))
