"""Writes the table that the meter transliterates account details with."""

import unicodedata
from collections.abc import Iterator

import chinese
import files
import japanese
import korean
import romanise
from files import Folders

HAN = 7_000
# Greek and Cyrillic to Arabic, the Indic scripts and Thai, Georgian.
BLOCKS = [
    range(0x386, 0x460),
    range(0x490, 0x4EA),
    range(0x561, 0x6D4),
    range(0x900, 0xE4F),
    range(0x10D0, 0x10F1),
]
INDIC = range(0x900, 0xE00)


def alphabets() -> Iterator[tuple[str, str]]:
    """Lower-case letters and marks."""
    rules = romanise.pairs(romanise.CYRILLIC + romanise.GREEK + romanise.ARABIC + romanise.HEBREW)
    for letter in (chr(code) for block in BLOCKS for code in block):
        if unicodedata.category(letter) in ("Ll", "Lo", "Mn", "Mc"):
            base = letter if letter in rules else unicodedata.normalize("NFD", letter)[0]
            text = rules.get(base, romanise.anyascii(letter))
            yield letter, text.replace("c", "ch") if ord(letter) in INDIC else text


def han(folders: Folders) -> Iterator[tuple[str, str]]:
    """The commonest characters, and their traditional forms."""
    uses: dict[str, float] = {}
    for word in chinese.dictionary(folders):
        for character in word.text:
            uses[character] = uses.get(character, 0) + 1 / word.rank
    for character in sorted(uses, key=lambda character: -uses[character])[:HAN]:
        for form in {character, chinese.traditional(character)}:
            if (text := chinese.syllables(form)[0]).isascii():
                yield form, text


def write(folders: Folders) -> None:
    """Writes `languages/romanisation.tsv`."""
    table = dict(alphabets()) | dict(han(folders))
    for code in [*range(0x3041, 0x3097), *range(0x30A1, 0x30F7), ord("ー")]:
        table[chr(code)] = japanese.hepburn(chr(code))
    for code in range(korean.FIRST, korean.FIRST + korean.COUNT):
        table[chr(code)] = korean.revised(chr(code))
    files.write(folders.sources / "languages/romanisation.tsv", sorted(table.items()))
