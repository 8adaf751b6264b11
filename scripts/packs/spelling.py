"""The one form that words and phrases take in the source files."""

import re
import unicodedata

# Python's `\w` leaves out combining marks, which Indic scripts and Thai need for their vowels.
MARKS = "".join(c for c in map(chr, range(0x300, 0x3100)) if unicodedata.category(c)[0] == "M")
TOKEN = re.compile(rf"(?:[^\W_]|[{MARKS}])+")
LETTERS = re.compile(rf"(?:[^\W\d_]|[{MARKS}])+")
WIDE_OR_NARROW = re.compile("[\ufb50-\ufdff\ufe70-\uffef]+")
CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]")
# Apostrophes, joiners, the Arabic filler, and the vowel points that nobody types.
UNTYPED = re.compile("['’‘`´ʼʻ\u00ad\u200b-\u200f\u0640\u064b-\u0652\u05b0-\u05bd]")
LEAST_LETTERS = 8
LEAST_CJK = 3
# A phrase longer than this is nobody's password.
MOST_CHARACTERS = 100


def lower(text: str) -> str:
    """Lower case and NFC, without apostrophes."""
    if not text.isascii():
        text = WIDE_OR_NARROW.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
        text = unicodedata.normalize("NFC", text.replace("İ", "i").lower())
    return UNTYPED.sub("", text.lower())


def tokens(text: str) -> list[str]:
    """The words and numbers of a text."""
    return TOKEN.findall(lower(text).replace("&", " and "))


def word(text: str) -> str:
    """The text as one word, or nothing if it has digits or is a clitic such as `'ll` or `l'`."""
    if text.isascii() and text.isalpha():
        return text.lower()
    if text.startswith("'") or text.endswith("'") or text == "n't":
        return ""
    joined = re.sub("[- ]", "", lower(text))
    return joined if LETTERS.fullmatch(joined) and joined[0] not in MARKS else ""


def is_phrase(phrase: str) -> bool:
    """Whether a text is long enough to be told from chance, and short enough to be typed."""
    if CJK.search(phrase):
        return len(phrase.replace(" ", "")) >= LEAST_CJK
    letters = sum(map(len, LETTERS.findall(phrase)))
    return " " in phrase and letters >= LEAST_LETTERS and len(phrase) <= MOST_CHARACTERS


def makes_phrase(text: str) -> bool:
    """Whether a text in any spelling belongs among the phrases."""
    return is_phrase(" ".join(tokens(text)))


def unaccented(text: str) -> str:
    """The text without the accents of Latin, Greek and Cyrillic."""
    if text.isascii():
        return text
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare)


def script(text: str) -> str:
    """The script of the first letter, as Unicode names it."""
    return unicodedata.name(text[0], "").split(" ")[0]
