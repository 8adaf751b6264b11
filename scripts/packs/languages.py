"""Writes the words and phrases of each language but English."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache

import chinese
import cldr
import computing
import english_words
import files
import japanese
import kinds
import locales
import passwords
import sequences
import spelling
import variants
import words
from files import Folders
from locales import Language
from words import Word

Segmenter = Callable[[str], list[str]]

# A language's words go up to the rank ROOM / GROWTH ** bits, and so do its phrases.
ROOM = 215_000
GROWTH = 1.8
# In an alphabet, a short word past these ranks is an abbreviation or a scanning error.
SHORT_RANKS = {1: 0, 2: 100, 3: 2_000}
ALPHABETS = {"LATIN", "CYRILLIC", "GREEK", "DIGIT"}
# The real words of one letter. In other alphabets, those among the hundred commonest words.
LETTERS = {
    "es": "aeoy", "pt": "aàeéo", "fr": "aày", "it": "aeèio", "tr": "o", "pl": "aiouwz", "nl": "u",
    "vi": "ởừàạý", "ro": "aeo", "cs": "aikosuvz", "sv": "i", "hu": "aő", "da": "i", "no": "iå",
    "sr": "aiosu", "sk": "aikosvz", "hr": "aiosu", "ca": "aio", "lt": "įo", "sl": "aikosvz",
    "bs": "aiosu", "sq": "aeiu", "gl": "aeéo", "is": "áí",
}  # fmt: skip
NGRAMS = {"fr": "french", "de": "german", "it": "italian", "ru": "russian", "es": "spanish"}
LONGER_PASSWORD_LISTS = {"fr": "french.txt", "zh": "chinese.txt"}
SCRIPTS = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "KATAKANA-HIRAGANA": "CJK"}
LIST_RANK = 1_000
# Thai vowels and tone marks that cannot start a word.
THAI_FOLLOWER = re.compile("[\u0e30-\u0e3a\u0e47-\u0e4e]")


@cache
def script_of_letter(letter: str) -> str:
    """Japanese counts as one script."""
    name = spelling.script(letter)
    return "CJK" if letter == "々" else SCRIPTS.get(name, name)


def is_in(script: str, text: str) -> bool:
    """Whether a word is all in one script."""
    if text.isascii():
        return script == "LATIN" and text.isalpha()
    return all(script_of_letter(letter) == script for letter in text)


def longest_first(known: set[str]) -> Segmenter:
    """Splits Thai, which has no spaces, at the longest known words."""

    def segment(text: str) -> list[str]:
        parts = []
        while text:
            cuts = (n for n in range(len(text), 1, -1) if not THAI_FOLLOWER.match(text, n))
            length = next((n for n in cuts if text[:n] in known), len(text))
            parts.append(text[:length])
            text = text[length:]
        return parts

    return segment


class Pack:
    """One language's sources."""

    def __init__(self, folders: Folders, language: Language) -> None:
        self.folders, self.language, self.code = folders, language, language.code
        self.room = round(ROOM / GROWTH**language.bits)
        self.subtitles = kinds.subtitles(folders, self.code)
        commonest = [text for text in list(self.subtitles)[:100] if text]
        self.script = Counter(script_of_letter(text[0]) for text in commonest).most_common(1)[0][0]
        self.spellers = variants.spellers(folders, self.code, self.script)
        segmenters: dict[str, Segmenter] = {"zh": chinese.segment, "ja": japanese.segment}
        if self.code == "th":
            segmenters["th"] = longest_first(set(self.subtitles))
        self.segment = segmenters.get(self.code, lambda token: [token])

    def split(self, text: str) -> list[str]:
        """A text's words, or none if any is in another script."""
        tokens = spelling.tokens(text)
        if not all(is_in(self.script, token) for token in tokens):
            return []
        return [word for token in tokens for word in self.segment(token)]

    def sayings(self) -> Iterator[tuple[int, list[str]]]:
        """Sentences, n-grams and computing terms, as their ranks and words."""
        lists = [
            (1, rows) for rows in locales.subtitles(self.folders, "phrases/sentences", self.code)
        ]
        if self.code in NGRAMS:
            lists.append(
                (2, files.counted(self.folders.data / f"phrases/ngrams/{NGRAMS[self.code]}.tsv"))
            )
        for weight, rows in lists:
            counts: Counter[str] = Counter()
            for count, text in rows:
                # Google's n-grams set an elided word apart.
                counts[" ".join(self.split(text.replace("' ", "'") if weight > 1 else text))] += (
                    count
                )
            for rank, text in enumerate(words.by_frequency(counts), 1):
                yield weight * rank, text.split()
        for rank, tokens in computing.terms(self.folders, self.code):
            yield rank, self.split(" ".join(tokens))

    def is_english(self, word: Word) -> bool:
        """Subtitles have lines left untranslated, and the names of English-speaking characters."""
        rank, capital = kinds.subtitles(self.folders, "en").get(word.text, (0, False))
        own, own_capital = self.subtitles.get(word.text, (word.rank, capital))
        if not rank or word.kind == "name" or own <= 300:
            return False
        if capital and own_capital:
            return own > rank / 3
        return rank <= 50 or own > max(5 * rank, 1_500)

    def native(self, sayings: list[tuple[int, list[str]]]) -> Iterator[Word]:
        """The words as the language writes them, and the romanised ones that lists have."""
        folders, code = self.folders, self.code
        found = [*words.bip39(folders, code), *words.spellchecker(folders, code)]
        for variety in locales.subtitles(folders, "words/subtitles", code):
            found += words.ranked("word", words.by_frequency(words.shares(variety)))
        if code == "zh":
            found += chinese.dictionary(folders)[: self.room]
        # These have what the word lists split up, such as `taime` and most Chinese words.
        found += (Word("word", 2 * rank + 50, text) for rank, texts in sayings for text in texts)
        found = [word for word in found if word.rank <= self.room and is_in(self.script, word.text)]
        found += words.zxcvbn_ts(folders, code)
        yield from (word for word in words.best(found).values() if not self.is_english(word))

        yield from words.faker().get(code, [])
        if self.script != "LATIN":
            yield from (word for word in words.census(folders) if is_in(self.script, word.text))
        for rank, tokens in computing.terms(folders, code):
            if len(tokens) <= 3 and (text := spelling.word("".join(tokens))):
                yield Word("word", rank, text)
        for texts in sequences.of(folders, code):
            yield from (Word("word", LIST_RANK, text) for text in texts)

    def top_passwords(self) -> dict[str, float]:
        """The language's own lists, without the passwords that are built on English."""
        names = [f"languages/{name}.txt" for name in self.language.password_lists]
        names += [LONGER_PASSWORD_LISTS[self.code]] if self.code in LONGER_PASSWORD_LISTS else []
        english = english_words.frequencies(self.folders)
        return {
            password: passwords.zipf(rank)
            for name in names
            for rank, password in enumerate(files.lines(self.folders.data / "top" / name), 1)
            if english.get(re.sub("[^a-z]", "", password.lower()), 0) < 1e-6
        }

    def is_worthwhile(self, word: Word) -> bool:
        """Whether a word is common enough for its length."""
        _, rank, text = word
        if len(text) == 1 and script_of_letter(text) == "LATIN":
            return text in LETTERS.get(self.code, "")
        if len(text) == 1:
            return rank <= (self.room if spelling.CJK.match(text) else 100) and text.isalpha()
        if len(text) == 2 and self.code == "zh" and text.isascii():
            # Pinyin has few syllables this short, and all of them are real.
            return rank < 26**2
        alphabetic = text.isascii() or script_of_letter(text[0]) in ALPHABETS
        return rank <= (SHORT_RANKS.get(len(text), self.room) if alphabetic else self.room)

    def respelled(
        self, rank: int, texts: list[str], room: float
    ) -> Iterator[tuple[int, list[str]]]:
        """Words as they are, and in each other spelling that there is room for."""
        yield rank, texts
        if not all(text.isascii() for text in texts) or self.code == "sr":
            for factor, speller in self.spellers:
                if factor * rank <= room and all(spelled := [speller(text) for text in texts]):
                    yield factor * rank, spelled

    def write(self) -> None:
        """Writes both files."""
        sayings = [(rank, texts) for rank, texts in self.sayings() if texts]
        found = []
        for word in words.best(self.native(sayings)).values():
            kind = kinds.settled(self.folders, word).kind
            spellings = self.respelled(word.rank, [word.text], self.room)
            found += [Word(kind, rank, text) for rank, (text,) in spellings]
        found += words.scaled(words.promote(words.best(found), self.top_passwords()), 2)
        kept = words.best(filter(self.is_worthwhile, found))
        lists = [
            spelled
            for texts in sequences.of(self.folders, self.code)
            for _, spelled in self.respelled(0, texts, 0)
            # A list of single keys or letters would make any letter a word.
            if not any(len(text) == 1 and text.isascii() for text in spelled)
        ]
        folder = self.folders.sources / "languages"
        words.write(folder / f"{self.code}.words.tsv", kept.values(), lists)

        ranks: dict[str, int] = {}
        for saying in sayings:
            for rank, texts in self.respelled(*saying, self.room):
                phrase = " ".join(texts)
                if rank <= ranks.get(phrase, self.room) and spelling.is_phrase(phrase):
                    ranks[phrase] = rank
        files.write(folder / f"{self.code}.phrases.tsv", sorted((r, p) for p, r in ranks.items()))


def write(folders: Folders) -> None:
    """Writes `languages/languages.tsv` and each language's files."""
    for language in locales.languages():
        Pack(folders, language).write()
    rows = [(code, f"{bits:g}", cldr.english_name(code)) for code, bits, _ in locales.languages()]
    files.write(folders.sources / "languages/languages.tsv", rows)
