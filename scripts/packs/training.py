"""Writes the list that the teacher and the student learn from."""

from collections import Counter

import core_words
import passwords
import spelling
import words
from files import Folders

# The network also learns words up to this rank, so that it knows many languages by sight.
LAST_RANK = 100_000
# It learns English with its inflections up to this tier of SCOWL, so that it finds English cheap.
LAST_TIER = 60
SHORTEST = 5


def lessons(folders: Folders) -> set[str]:
    """The words that are learnt as if each were somebody's password."""
    found = [*core_words.foreign(folders), *words.bip39(folders, "en")]
    found += words.zxcvbn_ts(folders, "en") + words.zxcvbn_ts(folders, "common")
    texts = {word.text for word in found if word.rank <= LAST_RANK}
    texts |= {text for text, tier in words.scowl(folders, "words").items() if tier <= LAST_TIER}
    plain = map(spelling.unaccented, texts)
    return {text for text in plain if text.isascii() and len(text) >= SHORTEST}


def write(folders: Folders) -> None:
    """Damps the counts. The table knows the commonest passwords; the network must know the rest."""
    common, rare = passwords.frequencies(folders.data)
    counts = Counter(dict.fromkeys(rare | lessons(folders), 1))
    for password, share in common.items():
        counts[password] = min(1 + round(4e6 * share), 900)
    passwords.write_counts(folders.work / "training.tsv", counts)
