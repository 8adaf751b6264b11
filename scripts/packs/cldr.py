"""Names of months, weekdays and languages, from Unicode's CLDR by way of Babel."""

import importlib
from collections.abc import Iterator
from typing import Any

import files
import locales
import spelling
from files import Folders

# Dates are recognised in English and the languages that cost at most this many bits.
MONTH_BITS = 4.5
# Smaller languages that write dates in Latin letters with their own month names.
ALSO = ["da", "fi", "no", "sk", "hr"]


def locale(name: str) -> Any:
    """Babel's data for a locale."""
    return importlib.import_module("babel").Locale.parse(name)


def english_name(code: str) -> str:
    """What a language is called in English."""
    return str(locale("en").languages[code])


def calendar(code: str, field: str, widths: list[str]) -> Iterator[list[str]]:
    """The `months` or `days` in order: alone, and in the form that they take inside a date."""
    for name in locales.CLDR.get(code, [code]):
        for context in ["stand-alone", "format"]:
            for width in widths:
                named = getattr(locale(name), field)[context][width]
                texts = [spelling.word(named[key].replace(".", "")) for key in sorted(named)]
                if all(texts):
                    yield texts


def write(folders: Folders) -> None:
    """Writes `core/months.txt`."""
    major = [language.code for language in locales.languages() if language.bits <= MONTH_BITS]
    years = (calendar(code, "months", ["wide", "abbreviated"]) for code in ["en", *major, *ALSO])
    months = ["sept", *(month for forms in years for year in forms for month in year)]
    # Two letters beside a number are no evidence of a date, unless they are Chinese.
    clear = [month for month in months if len(month) >= 3 or spelling.CJK.match(month)]
    files.write(folders.sources / "core/months.txt", ([month] for month in sorted(set(clear))))
