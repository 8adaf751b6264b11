"""Writes the known English phrases: titles, people, sayings, quotations and everyday sentences."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator

import corpora
import files
import spelling
import world
from files import Folders

# A phrase, and the guess at which an attacker with only its source and a few others would try it.
Scored = tuple[float, str]

OPENINGS = range(4, 11)
# A famous line may be cut short after any of these numbers of words.
FAMOUS_OPENINGS = range(3, 21)
# After every other source.
WEBSTERS_SCORE = 2_000_000
# The books that are quoted beyond their well-known verses.
QUOTED_BOOKS = ("Psa", "Prv", "Eccl", "SSol", "Mat", "John", "Rev")
ARTICLE = re.compile("^(the|an?) ", re.IGNORECASE)
SUBTITLE = re.compile(r"[:()\[\]/]| [-–—] |, (?:or|Inc)\b| (?:Part|Vol\.?|Volume) ")
BILLING = re.compile(r" (?:featuring|feat\.|with|&|and|x) |, ", re.IGNORECASE)


def titles(scored: Iterable[Scored], parts: re.Pattern[str] = SUBTITLE) -> Iterator[Scored]:
    """Names in full, and in the shorter forms that people use."""
    for score, title in scored:
        for form in dict.fromkeys([title, *parts.split(title)]):
            factor = 1 if form == title else 2
            yield factor * score, form
            yield 2 * factor * score, ARTICLE.sub("", form.strip())


def quotation(score: float, text: str) -> Iterator[Scored]:
    """A quotation whole, its sentences and clauses, and its opening words."""
    yield score, text
    yield from ((1.5 * score, sentence) for sentence in corpora.sentences(text))
    for clause in corpora.clauses(text):
        tokens = spelling.tokens(clause)
        if 3 <= len(tokens) <= OPENINGS[-1]:
            yield 2 * score, clause
            if tokens[0] in ("and", "but", "for"):
                yield 3 * score, " ".join(tokens[1:])
    tokens = spelling.tokens(text)
    yield from ((3 * score, " ".join(tokens[:length])) for length in OPENINGS)


def famous(scored: Iterable[Scored]) -> Iterator[Scored]:
    """Lines that people know by heart, and so may start at any clause and stop at any word."""
    for score, text in scored:
        forms = {" ".join(spelling.tokens(form)): at for at, form in quotation(score, text)}
        forms[" ".join(spelling.tokens(text))] = score
        clauses = [tokens for tokens in map(spelling.tokens, corpora.clauses(text)) if tokens]
        for start, clause in enumerate(clauses):
            rest = [token for later in clauses[start:] for token in later]
            forms.setdefault(" ".join(clause), 2 * score)
            for length in FAMOUS_OPENINGS:
                forms.setdefault(" ".join(rest[:length]), (6 if start else 3) * score)
        yield from ((at, form) for form, at in forms.items())


def in_order(texts: list[str], weight: float, start: float = 0) -> Iterator[Scored]:
    """A list with its best known first."""
    return ((start + weight * place, text) for place, text in enumerate(texts, 1))


def wordnet(folders: Folders) -> Iterator[Scored]:
    """Collocations, and the names of people, places and works."""
    senses = corpora.sense_counts(folders)
    for synset in corpora.synsets(folders):
        for lemma in synset.lemmas:
            if senses[lemma.lower()]:
                yield 20_000 / senses[lemma.lower()] ** 0.5, lemma
            elif not lemma.startswith(("genus ", "family ", "order ")):
                yield 40_000 if synset.is_instance else 80_000, lemma


def bible(folders: Folders) -> Iterator[Scored]:
    """Well-known verses with their references, and the clauses of the most quoted books."""
    known = {book: (name, places) for book, name, *places in files.table("verses.txt")}
    for reference, text in corpora.verses(folders).items():
        book, chapter, verse = re.split(r"(?<=[a-z])(?=\d)|:", reference)
        name, places = known.get(book, ("", []))
        if chapter in places or f"{chapter}:{verse}" in places:
            score = 10_000 if chapter in places else 2_000
            yield score, f"{name} {chapter} {verse}"
            yield from quotation(score, text)
        elif book in QUOTED_BOOKS:
            clauses = (clause for clause in corpora.clauses(text) if 3 <= len(clause.split()) <= 8)
            yield from ((200_000, clause) for clause in clauses)


def fortunes(folders: Folders) -> Iterator[Scored]:
    """Short quotations first, and the authors and works that are quoted most."""
    credits: Counter[str] = Counter()
    for text, credit in corpora.fortunes(folders):
        yield from quotation(30_000 + 100 * len(text), text)
        credits.update(part.strip() for part in re.split(r'[,"()\[\]_]', " ".join(credit.split())))
    yield from titles((60_000 / count**0.5, credit) for credit, count in credits.items())


def model_written() -> Iterator[Scored]:
    """The kinds that no package has."""
    for kind in corpora.TITLE_KINDS:
        yield from titles(in_order(files.model_written(kind), 4, 1_000))
    for kind in corpora.LINE_KINDS:
        yield from famous(in_order(files.model_written(kind), 10, 1_000))
    examples = files.model_written("example-passwords")
    yield from in_order([text for text in examples if " " in text], 10, 1_000)


def gather(folders: Folders) -> Iterator[Scored]:
    """Every source."""
    yield from in_order(corpora.by_fame(folders, "sentences/en"), 1)
    yield from in_order(corpora.by_fame(folders, "ngrams/english"), 2)
    yield from in_order(corpora.by_fame(folders, "actors"), 3, 1_000)
    yield from titles(in_order(corpora.by_fame(folders, "musicians"), 2), BILLING)
    yield from titles(in_order(corpora.by_fame(folders, "songs-and-albums"), 1.5))
    yield from titles(in_order(corpora.films(folders), 1.5, 5_000))
    things = files.lines(folders.data / "phrases/things.txt")
    yield from titles((len(things), thing) for thing in things)
    sayings = files.lines(folders.data / "phrases/sayings.txt")
    for saying in sayings:
        yield from quotation(2 * len(sayings), saying)
    idioms = corpora.idioms(folders)
    yield from titles((len(idioms), idiom) for idiom in idioms)
    names, quotations = corpora.culture(folders)
    yield from titles((len(names) / 2, name) for name in names)
    for text in quotations:
        yield from quotation(len(quotations) + 100 * len(text), text)
    for source in [wordnet, bible, fortunes]:
        yield from source(folders)
    yield from model_written()
    for text in corpora.film_lines(folders):
        score = 5_000 + 100 * len(text)
        is_short = len(text) <= spelling.MOST_CHARACTERS
        yield from famous([(score, text)]) if is_short else quotation(score, text)
    yield from in_order(world.towns(folders), 6, 5_000)
    yield from ((WEBSTERS_SCORE, entry) for entry in corpora.websters(folders))


def write(folders: Folders) -> None:
    """Writes `en/phrases.tsv`. Phrases of equal score share the rank of the last of them."""
    # A phrase that several sources have is better known than any one of them says.
    fame: dict[str, float] = {}
    for score, text in gather(folders):
        phrase = " ".join(spelling.tokens(text))
        fame[phrase] = fame.get(phrase, 0) + 1 / score
    order = sorted((1 / fame[phrase], phrase) for phrase in filter(spelling.is_phrase, fame))
    ascending = [score for score, _ in order]
    rows = ((bisect_right(ascending, score), phrase) for score, phrase in order)
    files.write(folders.sources / "en/phrases.tsv", rows)
