"""Tells names from words, since the meter's advice says which of the two it found."""

import re
from collections import Counter
from functools import cache

import cldr
import corpora
import locales
import spelling
import words
from files import Folders
from words import Word

# A word of another language is an everyday one up to this rank in its subtitles.
EVERYDAY_RANK = 5_000
# A first name up to this rank is mainly a name, whatever it means in a language but English.
POPULAR_RANK = 1_000
# A dictionary word is mainly a name only if it is about as common among names as among words.
NAME_MARGIN = 3


@cache
def subtitles(folders: Folders, code: str) -> dict[str, tuple[int, bool]]:
    """Each word's rank, and whether it is mostly written with a capital."""
    result: dict[str, tuple[int, bool]] = {}
    for variety in locales.subtitles(folders, "words/subtitles", code):
        for rank, (_, text) in enumerate(variety, 1):
            result.setdefault(spelling.word(text), (rank, text[:1].isupper()))
    return result


def everyday(folders: Folders) -> set[str]:
    """The common words of the languages but English."""
    english, french = subtitles(folders, "en"), subtitles(folders, "fr")
    given = {word.text for word in words.faker()["de"] if word.text in english}
    found = set()
    for language in locales.languages():
        for text, (rank, capital) in subtitles(folders, language.code).items():
            # Every German noun has a capital; but names, unlike nouns, are not translated.
            noun = language.code == "de" and not (text in french and text in given)
            if rank <= EVERYDAY_RANK and (noun or not capital):
                # Careless subtitles have their characters' names in lower case.
                english_rank, english_capital = english.get(text, (0, False))
                if not english_capital or english_rank > 5 * rank:
                    found.add(text)
    return found


def inside_sentences(folders: Folders) -> Counter[str]:
    """How often each spelling follows a lower-case word in English prose."""
    prose = [fortune.text for fortune in corpora.fortunes(folders)]
    prose += (example for synset in corpora.synsets(folders) for example in synset.examples)
    return Counter(re.findall(r"(?<=[a-z] )[A-Za-z]+", "\n".join(prose)))


@cache
def names(folders: Folders) -> set[str]:
    """What is mainly a name, with and without its accents."""
    listed = [word for language in words.faker().values() for word in language]
    for code in ["en", *(language.code for language in locales.languages())]:
        listed += words.zxcvbn_ts(folders, code)
    american = words.best(words.census(folders))
    candidates = words.best(word for word in [*listed, *american.values()] if word.kind == "name")
    english, tiers = subtitles(folders, "en"), words.scowl(folders, "words", "contractions")
    proper = words.scowl(folders, "upper")
    written, foreign = inside_sentences(folders), everyday(folders)
    months = next(cldr.calendar("en", "months", ["wide"]))

    def is_name(text: str) -> bool:
        rank, capital = english.get(text, (len(english), True))
        among_names = american[text].rank if text in american else float("inf")
        if not capital or text in months:
            return False
        if tiers.get(text, 100) <= 60:
            popular = among_names <= NAME_MARGIN * min(rank, POPULAR_RANK)
            return popular and written[text.title()] >= written[text]
        if proper.get(text, 100) <= 40 and text in english:
            return among_names <= NAME_MARGIN * rank
        return among_names <= POPULAR_RANK or text not in foreign

    found = set(filter(is_name, candidates))
    plain = {spelling.unaccented(text) for text in found} - candidates.keys()
    return found | set(filter(is_name, plain))


def settled(folders: Folders, word: Word) -> Word:
    """The word with its true kind, whichever list it came from."""
    if word.kind not in ("word", "name"):
        return word
    return Word("name" if word.text in names(folders) else "word", word.rank, word.text)
