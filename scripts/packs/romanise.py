"""Spells words of other alphabets in ASCII, the ways that people do when they must."""

import importlib
import re
import unicodedata
from collections.abc import Callable
from functools import cache

import spelling

Speller = Callable[[str], str]

CYRILLIC = """
    а:a б:b в:v г:g д:d е:e ё:e ж:zh з:z и:i й:y к:k л:l м:m н:n о:o п:p р:r с:s т:t у:u ф:f х:kh
    ц:ts ч:ch ш:sh щ:shch ъ: ы:y ь: э:e ю:yu я:ya і:i ї:yi є:ye ґ:g ђ:dj ј:j љ:lj њ:nj ћ:c џ:dz
    ѓ:gj ќ:kj ѕ:dz ә:a ғ:g қ:k ң:n ө:o ұ:u ү:u һ:h ў:u
"""
GREEK = """
    α:a β:v γ:g δ:d ε:e ζ:z η:i θ:th ι:i κ:k λ:l μ:m ν:n ξ:x ο:o π:p ρ:r σ:s ς:s τ:t υ:y φ:f χ:ch
    ψ:ps ω:o ου:ou αυ:av ευ:ef
"""
ARABIC = """
    ا:a أ:a إ:i آ:a ء: ؤ:o ئ:e ب:b ت:t ث:th ج:j ح:h خ:kh د:d ذ:z ر:r ز:z س:s ش:sh ص:s ض:d ط:t ظ:z
    ع:a غ:gh ف:f ق:q ك:k ل:l م:m ن:n ه:h ة:a و:w ي:y ى:a پ:p چ:ch ژ:zh ک:k گ:g ی:y ٹ:t ڈ:d ڑ:r
    ں:n ھ:h ہ:h ے:e
"""
HEBREW = """
    א:a ב:b ג:g ד:d ה:h ו:w ז:z ח:ch ט:t י:y כ:k ך:ch ל:l מ:m ם:m נ:n ן:n ס:s ע:a פ:p ף:f צ:tz
    ץ:tz ק:k ר:r ש:sh ת:t
"""
SERBIAN = """
    a:а b:б v:в g:г d:д đ:ђ e:е ž:ж z:з i:и j:ј k:к l:л lj:љ m:м n:н nj:њ o:о p:п r:р s:с t:т ć:ћ
    u:у f:ф h:х c:ц č:ч dž:џ š:ш
"""
LONG_VOWELS = {"AA": "aa", "II": "ee", "UU": "oo"}


def pairs(rules: str) -> dict[str, str]:
    """Reads `from:to` rules. A later one overrules an earlier."""
    return dict(rule.split(":") for rule in rules.split())


def by_rules(rules: str) -> Speller:
    """Replaces letters and groups of them, the longest first."""
    table = pairs(rules)
    pattern = re.compile("|".join(sorted(table, key=len, reverse=True)))
    return lambda word: pattern.sub(lambda found: table[found[0]], word)


@cache
def anyascii(text: str) -> str:
    """AnyAscii's letters, for what has no rules here."""
    return re.sub("[^a-z]", "", importlib.import_module("anyascii").anyascii(text).lower())


def greek(rules: str = "") -> Speller:
    """Greeklish, which has no accents."""
    spell = by_rules(GREEK + rules)
    return lambda word: spell(spelling.unaccented(word))


def abjad(rules: str, w: str, long_u: str) -> Speller:
    """These scripts leave short vowels out, so guess an `a` wherever a syllable needs one."""
    table = pairs(rules)

    def spell(word: str) -> str:
        sounds = [table.get(letter, letter) for letter in word]
        text, closed = "", True
        for at, sound in enumerate(sounds):
            after_consonant = bool(text) and text[-1] not in "aeiou"
            following = sounds[at + 1] if at + 1 < len(sounds) else None
            if sound in ("w", "y") and after_consonant and following != "a":
                sound = long_u if sound == "w" else "i"
            elif sound == "w":
                sound = w
            if sound[:1] in "aeiou":
                closed = False
            elif after_consonant and (closed or following not in ("a", "w", "y")):
                text, closed = text + "a", False
            elif after_consonant:
                closed = True
            text += sound
        return re.sub("a+", "a", text)

    return spell


def abugida(drops_schwa: bool, long: bool) -> Speller:
    """Indic scripts, where a consonant carries an `a` unless a sign says otherwise."""

    @cache
    def sound(letter: str) -> str:
        name, text = unicodedata.name(letter, ""), anyascii(letter)
        if "VIRAMA" in name or "AL-LAKUNA" in name:
            return "<"
        if "NUKTA" in name:
            return ""
        if "ANUSVARA" in name or "CANDRABINDU" in name:
            return "n" if drops_schwa else "m"
        if long:
            text = LONG_VOWELS.get(name.split()[-1], text)
        if "VOWEL SIGN" in name:
            return "<" + text
        # A capital marks the vowel that is not written.
        bare = "CHILLU" in name or re.search("[aeiou]", text)
        return text if bare else text.replace("c", "ch") + "A"

    def spell(word: str) -> str:
        # A dot below turns these two into sounds that Hindi borrowed.
        letters = word.replace("ज\u093c", "z").replace("फ\u093c", "f")
        text = re.sub("A?<", "", "".join(map(sound, letters)))
        if drops_schwa:
            text = re.sub("(?<=[aeiouA])([^aeiouA]+)A$", r"\1", text)
            text = re.sub("(?<=[aeiouA])([^aeiouA]h?)A(?=[^aeiouA]h?[aeiou])", r"\1", text)
        return text.lower()

    return spell


NORTHERN = [abugida(drops_schwa=True, long=False), abugida(drops_schwa=True, long=True)]
SOUTHERN = [abugida(drops_schwa=False, long=False), abugida(drops_schwa=False, long=True)]
SPELLERS: dict[str, list[Speller]] = {
    "ru": [
        by_rules(CYRILLIC),
        by_rules(CYRILLIC + "й:j х:h ц:c щ:sch ю:ju я:ja ё:jo"),
        by_rules(CYRILLIC + "й:i х:h ц:c щ:sh ю:u ы:i ж:j"),
    ],
    "uk": [by_rules(CYRILLIC + "г:h и:y й:i ї:i"), by_rules(CYRILLIC + "х:h ц:c й:j")],
    "bg": [
        by_rules(CYRILLIC + "х:h щ:sht ъ:a ь:y"),
        by_rules(CYRILLIC + "х:h ц:c щ:sht ъ:u й:i я:q"),
    ],
    "mk": [by_rules(CYRILLIC + "х:h ц:c ч:c ш:s ж:z ќ:k ѓ:g")],
    "kk": [by_rules(CYRILLIC)],
    "el": [greek(), greek("χ:x ξ:ks υ:i"), greek("χ:x ξ:ks η:h ω:w υ:u αυ:au ευ:eu")],
    "ar": [abjad(ARABIC, "w", "o"), abjad(ARABIC + "ق:k ج:g", "w", "ou")],
    "fa": [abjad(ARABIC + "ق:gh ث:s ض:z", "v", "o"), abjad(ARABIC + "ق:gh ث:s ض:z", "v", "oo")],
    "ur": [abjad(ARABIC + "ث:s ض:z", "w", "o")],
    "he": [abjad(HEBREW, "v", "o"), abjad(HEBREW + "ב:v ח:h", "v", "u")],
    "hi": NORTHERN,
    "bn": NORTHERN,
    "ta": SOUTHERN,
    "te": SOUTHERN,
    "ml": SOUTHERN,
    "si": SOUTHERN[:1],
    "ka": [anyascii],
    "hy": [anyascii],
    "de": [by_rules("ä:ae ö:oe ü:ue ß:ss")],
    "da": [by_rules("æ:ae ø:oe å:aa")],
    "no": [by_rules("æ:ae ø:oe å:aa")],
    "sr": [by_rules("đ:dj"), by_rules(SERBIAN)],
    "hr": [by_rules("đ:dj")],
    "bs": [by_rules("đ:dj")],
}
