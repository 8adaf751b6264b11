"""The languages that have a pack, and what each source calls them."""

from functools import cache
from typing import NamedTuple

import files
from files import Folders

SUBTITLES = {"pt": ["pt_br", "pt"], "zh": ["zh_cn", "zh_tw"]}
ZXCVBN_TS = {"es": "es-es", "nl": "nl-be", "pt": "pt-br"}
CLDR = {"no": ["nb"], "sr": ["sr_Latn", "sr"], "tl": ["fil"], "zh": ["zh", "zh_Hant"]}
DJANGO = {"no": ["nb"], "pt": ["pt_BR", "pt"], "sr": ["sr_Latn"], "zh": ["zh_Hans", "zh_Hant"]}

# Many subtitles were decoded with the wrong code page, or typed with a neighbour's letters.
MISREAD = dict.fromkeys(["bs", "hr", "sl", "sr"], ("èæðÈÆÐ", "čćđČĆĐ")) | {
    "tr": ("ýþðÝÞÐ", "ışğİŞĞ"),
    "ro": ("ãºþÃªÞ", "ășțĂȘȚ"),
    "fa": ("يكى", "یکی"),
}


class Language(NamedTuple):
    """A line of `languages.txt`."""

    code: str
    bits: float
    password_lists: list[str]


@cache
def languages() -> list[Language]:
    """Most used first, without English."""
    rows = files.table("languages.txt")
    return [Language(code, float(bits), lists) for code, bits, *lists in rows]


def subtitles(folders: Folders, kind: str, code: str) -> list[list[tuple[int, str]]]:
    """The counted `words/subtitles` or `phrases/sentences` of each variety of a language."""
    varieties = SUBTITLES.get(code, [code])
    repair = str.maketrans(*MISREAD.get(code, ("", "")))
    lists = (files.counted(folders.data / kind / f"{name}.tsv") for name in varieties)
    return [[(count, text.translate(repair)) for count, text in rows] for rows in lists]
