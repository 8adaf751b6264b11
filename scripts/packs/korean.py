"""Hangul in the Revised Romanisation, and as the keys that type it."""

import re

FIRST, COUNT = 0xAC00, 11_172
INITIALS = "g kk n d tt r m b pp s ss  j jj ch k t p h".split(" ")
VOWELS = "a ae ya yae eo e yeo ye o wa wae oe yo u wo we wi yu eu ui i".split()
FINALS = " k k k n n n t l k m l l l p l m p p t t ng t t k t p t".split(" ")
# A final consonant that a vowel follows is said as the next syllable's initial.
LINKED = " g kk gs n nj n d r lg lm lb ls lt lp r m b bs s ss ng j ch k t p ".split(" ")
SILENT = 11
ASSIMILATED = {"l-r": "ll", "n-r": "ll", "l-n": "ll", "p-n": "mn", "k-n": "ngn", "t-n": "nn"}
INITIAL_KEYS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
VOWEL_KEYS = "ㅏ ㅐ ㅑ ㅒ ㅓ ㅔ ㅕ ㅖ ㅗ ㅗㅏ ㅗㅐ ㅗㅣ ㅛ ㅜ ㅜㅓ ㅜㅔ ㅜㅣ ㅠ ㅡ ㅡㅣ ㅣ".split()
FINAL_KEYS = (
    " ㄱ ㄲ ㄱㅅ ㄴ ㄴㅈ ㄴㅎ ㄷ ㄹ ㄹㄱ ㄹㅁ ㄹㅂ ㄹㅅ ㄹㅌ ㄹㅍ ㄹㅎ ㅁ ㅂ ㅂㅅ ㅅ ㅆ ㅇ ㅈ ㅊ ㅋ ㅌ ㅍ ㅎ"
).split(" ")


def jamo(word: str) -> list[tuple[int, int, int]]:
    """The initial, vowel and final of each syllable, or nothing if the word is not all Hangul."""
    codes = [ord(syllable) - FIRST for syllable in word]
    if not all(0 <= code < COUNT for code in codes):
        return []
    return [(code // 588, code // 28 % 21, code % 28) for code in codes]


def revised(word: str) -> str:
    """The Revised Romanisation, with the commonest changes of sound between syllables."""
    syllables = jamo(word)
    parts = []
    for at, (initial, vowel, final) in enumerate(syllables, 1):
        linked = at < len(syllables) and syllables[at][0] == SILENT
        parts.append(INITIALS[initial] + VOWELS[vowel] + (LINKED if linked else FINALS)[final])
    text = re.sub(".-.", lambda joint: ASSIMILATED.get(joint[0], joint[0]), "-".join(parts))
    return text.replace("-", "")


def keys(word: str) -> str:
    """The jamo that Dubeolsik takes for a word."""
    return "".join(INITIAL_KEYS[i] + VOWEL_KEYS[v] + FINAL_KEYS[f] for i, v, f in jamo(word))
