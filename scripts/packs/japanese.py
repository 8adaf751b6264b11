"""Japanese words, their readings, and the ways that kana are romanised."""

import importlib
import re
from functools import cache
from typing import Any

HIRAGANA = {code: code - 0x60 for code in range(0x30A1, 0x30F7)}
KANA = re.compile("[ぁ-ゖー]+")
ROWS = {
    "": "あいうえお", "k": "かきくけこ", "s": "さしすせそ", "t": "たちつてと", "n": "なにぬねの",
    "h": "はひふへほ", "m": "まみむめも", "y": "や・ゆ・よ", "r": "らりるれろ", "w": "わゐ・ゑを",
    "g": "がぎぐげご", "z": "ざじずぜぞ", "d": "だぢづでど", "b": "ばびぶべぼ", "p": "ぱぴぷぺぽ",
    "v": "・・ゔ・・", "+": "ぁぃぅぇぉ", "+y": "ゃ・ゅ・ょ",
}  # fmt: skip
# A small kana is marked with `+`, since it replaces the vowel before it.
SYLLABLES = {
    ord(kana): consonant + vowel
    for consonant, row in ROWS.items()
    for kana, vowel in zip(row, "aiueo", strict=True)
} | {ord("ん"): "n", ord("ー"): "", ord("ゎ"): "wa", ord("ゕ"): "ka", ord("ゖ"): "ke"}
HEPBURN = {
    "si": "shi", "ti": "chi", "tu": "tsu", "hu": "fu", "zi": "ji", "di": "ji", "du": "zu",
}  # fmt: skip
HEPBURN_SYLLABLES = {kana: HEPBURN.get(text, text) for kana, text in SYLLABLES.items()}
# Particles and greetings that end in は are said with `wa`.
SAID = {"は": "わ", "こんにちは": "こんにちわ", "こんばんは": "こんばんわ", "では": "でわ"}
# Auxiliaries, dependent verbs, verbal suffixes and conjunctive particles.
ENDINGS = ("助動詞", "動詞,非自立", "動詞,接尾", "助詞,接続助詞")

# Readings that were met inside a sentence, where the analyser had context to go by.
READINGS: dict[str, str] = {}


@cache
def analyser() -> Any:
    """Janome, with the IPA dictionary."""
    return importlib.import_module("janome.tokenizer").Tokenizer()


def segment(text: str) -> list[str]:
    """The words of a text. A verb keeps its endings, as it does when it is romanised."""
    parts: list[tuple[str, str]] = []
    inflects = False
    for token in analyser().tokenize(text):
        word, kana = token.surface, token.reading.translate(HIRAGANA)
        if inflects and token.part_of_speech.startswith(ENDINGS):
            stem, stem_kana = parts.pop()
            word, kana = stem + word, stem_kana + kana
        parts.append((word, kana))
        inflects = token.part_of_speech.startswith(("動詞", "形容詞", *ENDINGS))
    for word, kana in parts:
        READINGS.setdefault(word, kana)
    return [word for word, _ in parts]


@cache
def reading(word: str) -> str:
    """A word in hiragana, or nothing if the dictionary does not have it."""
    kana = word.translate(HIRAGANA)
    if not KANA.fullmatch(kana):
        kana = READINGS.get(word) or "".join(token.reading for token in analyser().tokenize(word))
    kana = kana.translate(HIRAGANA)
    return kana if KANA.fullmatch(kana) else ""


def spell(kana: str, syllables: dict[int, str]) -> str:
    """Romanises hiragana, joining the small kana to their neighbours."""
    text = re.sub(r"(sh|ch|j)i\+y", r"\1", kana.translate(syllables))
    text = re.sub(r"^u\+", "w", text)
    text = re.sub(r"[aiueo]?\+", "", text)
    return re.sub("っ([^aiueoっ]?)", r"\1\1", text)


def hepburn(word: str) -> str:
    """Hepburn, kana for kana, as it is typed into an input method."""
    return spell(reading(word), HEPBURN_SYLLABLES)


def passport(word: str) -> str:
    """Hepburn as it sounds, without the length of vowels."""
    return re.sub("(o)[ou]|(u)u", r"\1\2", hepburn(SAID.get(word, word)))


def kunrei(word: str) -> str:
    """Kunrei-shiki, which schools teach and which takes the fewest keys."""
    return spell(reading(word), SYLLABLES)
