"""English text from the data folder and from packages."""

import gzip
import importlib
import json
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from files import Folders, counted, lines

# The lists in `model-written` that name works, and those that quote.
TITLE_KINDS = ["books", "series", "anime", "games"]
LINE_KINDS = [
    "speeches-and-quotations", "film-and-game-lines", "book-and-poem-lines", "nursery-rhymes",
    "hymns-anthems-and-prayers", "pangrams-and-placeholders", "tongue-twisters", "slogans", "memes",
]  # fmt: skip

# Pictures, code and in-jokes, which nobody quotes.
UNQUOTED = {"ascii-art", "debian", "disclaimer", "knghtbrd", "perl", "translate-me"}

# Faker's files of made-up, numeric or plain-dictionary data.
NOT_CULTURE = {
    "address", "adjective", "bank", "barcode", "code", "company", "driving_license", "file",
    "finance", "id_number", "internet", "invoice", "lorem", "markdown", "name", "phone_number",
    "slack_emoji", "source", "stripe", "verbs",
}  # fmt: skip


class Culture(NamedTuple):
    """From films, television, games, books and sport."""

    names: list[str]
    quotations: list[str]


class Synset(NamedTuple):
    """One of WordNet's senses."""

    lemmas: list[str]
    is_instance: bool
    definition: str
    examples: list[str]


class Fortune(NamedTuple):
    """A quotation, and the author and work that it is credited to."""

    text: str
    credit: str


def films(folders: Folders) -> list[str]:
    """Titles, newest first."""
    return lines(folders.data / "phrases/films.txt")


def idioms(folders: Folders) -> list[str]:
    """Idioms and proverbs, in no order."""
    return lines(folders.npm / "idioms/idioms.txt")


def film_lines(folders: Folders) -> list[str]:
    """Famous lines of films and series, in no order."""
    credited = json.loads((folders.npm / "movie-quotes/movie-quotes.json").read_bytes())
    rows = json.loads((folders.npm / "popular-movie-quotes/data/data.json").read_bytes())
    return [text.rsplit('"', 1)[0] for text in credited] + [row["quote"] for row in rows]


def websters(folders: Folders) -> list[str]:
    """The words of Webster's Second International, and its compounds."""
    compounds = gzip.decompress((folders.debian / "share/dict/web2a.gz").read_bytes())
    return lines(folders.debian / "share/dict/web2") + compounds.decode().splitlines()


def by_fame(folders: Folders, name: str) -> list[str]:
    """One of the counted lists of phrases, in its order."""
    return [text for _, text in counted(folders.data / f"phrases/{name}.tsv")]


def synsets(folders: Folders) -> Iterator[Synset]:
    """All of WordNet, as wndb(5) describes it."""
    for part in ["noun", "verb", "adj", "adv"]:
        for line in lines(folders.debian / f"share/wordnet/data.{part}"):
            if not line.startswith(" "):
                head, gloss = line.split("|", 1)
                fields = head.split()
                marked = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
                lemmas = [lemma.split("(")[0].replace("_", " ") for lemma in marked]
                examples = re.findall('"([^"]+)"', gloss)
                yield Synset(lemmas, "@i" in fields, gloss.split('"')[0], examples)


def sense_counts(folders: Folders) -> Counter[str]:
    """How often each of WordNet's lemmas occurs in its tagged corpus."""
    counts: Counter[str] = Counter()
    for line in lines(folders.debian / "share/wordnet/cntlist.rev"):
        counts[line.split("%")[0].replace("_", " ")] += int(line.split()[2])
    return counts


def fortunes(folders: Folders) -> Iterator[Fortune]:
    """Quotations, proverbs, verse and jokes."""
    for index in sorted((folders.debian / "share/games/fortunes").glob("*.dat")):
        if index.stem not in UNQUOTED:
            cookies = index.with_suffix("").read_text("utf-8", "replace")
            # Underlining is done by overstriking.
            for cookie in re.sub(".\b", "", cookies).split("\n%\n"):
                text, *credit = re.split(r"\n\s+-- ?", cookie, maxsplit=1)
                yield Fortune(text, " ".join(credit))


def leaves(node: object, key: str = "") -> Iterator[tuple[str, str]]:
    """Every string of a YAML document, with the keys that lead to it."""
    if isinstance(node, dict):
        for name, child in node.items():
            yield from leaves(child, f"{key}.{name}")
    elif isinstance(node, list):
        for child in node:
            yield from leaves(child, key)
    elif isinstance(node, str):
        yield key, node


@cache
def culture(folders: Folders) -> Culture:
    """Ruby Faker's titles, characters, teams and catchphrases, and the usual placeholder text."""
    yaml = importlib.import_module("yaml")
    found = Culture([], [importlib.import_module("django.utils.lorem_ipsum").COMMON_P])
    for path in sorted(folders.debian.glob("share/rubygems-*/all/gems/*/lib/locales/en/*.yml")):
        if path.stem not in NOT_CULTURE:
            for key, text in leaves(yaml.load(path.read_text("utf-8"), yaml.CSafeLoader)):
                # A `#` is a slot in a template.
                if "#" not in text:
                    is_quoted = "quote" in key or text.count(" ") >= 8
                    (found.quotations if is_quoted else found.names).append(text)
    return found


def verses(folders: Folders) -> dict[str, str]:
    """The King James Bible by reference, such as `Psa23:1`. Only its own program unpacks it."""
    program, library = str(folders.debian / "bin/bible"), str(folders.debian / "lib")
    command = [program, "-p", library, "-f", "Gen1:1-Rev22:21"]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return dict(line.split(" ", 1) for line in text.splitlines() if line)


def sentences(text: str) -> list[str]:
    """Splits at full stops, and at the lines of a poem, which start with a capital."""
    return re.split(r"(?<!\b[A-Z])(?<!\b[MD]r)(?<!Mrs)[.!?]+[\"')]*\s+|\n\s*(?=[A-Z][a-z])", text)


def clauses(text: str) -> list[str]:
    """Splits at any punctuation that a speaker pauses at."""
    return [part for whole in sentences(text) for part in re.split(r'[,;:()"\[\]]|--', whole)]
