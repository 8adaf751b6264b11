"""The other spellings that a language's words get in passwords, and what each costs."""

from functools import cache

import chinese
import japanese
import keyboards
import korean
import romanise
import spelling
from files import Folders
from romanise import Speller

# The factors on a rank.
OWN_SCRIPT = 1
ROMANISED = 2
WRONG_LAYOUT = 3
LAYOUTS = {"ru": "ru", "uk": "ua", "he": "il", "ar": "ara", "fa": "ir", "th": "th"}


def on_us_keys(folders: Folders, layout: str, keys: Speller = str) -> Speller:
    """What comes out when a word is typed by habit while the layout is still the US one."""
    table = keyboards.as_us(folders, layout)

    def spell(word: str) -> str:
        pressed = keys(word)
        return "".join(map(table.__getitem__, pressed)) if set(pressed) <= table.keys() else ""

    return spell


def without_special_letters(word: str) -> str:
    """Letters such as `ł`, `ı` and `ß` have no accent that the meter could drop."""
    return word if spelling.unaccented(word).isascii() else romanise.anyascii(word)


def spellers(folders: Folders, code: str, script: str) -> list[tuple[int, Speller]]:
    """Each way to respell a word, which gives nothing where it does not apply."""
    found = [(ROMANISED, speller) for speller in romanise.SPELLERS.get(code, [])]
    if script == "LATIN":
        found.append((ROMANISED, without_special_letters))
    if code in LAYOUTS:
        found.append((WRONG_LAYOUT, on_us_keys(folders, LAYOUTS[code])))
    if code == "zh":
        found.append((OWN_SCRIPT, chinese.traditional))
        found.append((ROMANISED, lambda word: "".join(chinese.syllables(word))))
        found.append((WRONG_LAYOUT, on_us_keys(folders, "zhuyin", chinese.zhuyin)))
    if code == "ja":
        systems: list[Speller] = [
            japanese.reading,
            japanese.hepburn,
            japanese.passport,
            japanese.kunrei,
        ]
        found += ((ROMANISED, speller) for speller in systems)
    if code == "ko":
        found.append((ROMANISED, korean.revised))
        found.append((WRONG_LAYOUT, on_us_keys(folders, "dubeolsik", korean.keys)))
    # The words of phrases repeat.
    return [(factor, cache(speller)) for factor, speller in found]
