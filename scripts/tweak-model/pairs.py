"""Writes the tweak model's training pairs: a pair file, and as many synthetic changes again.

Usage: pairs.py PAIRS > MIXED

The public pairs have hardly any counters, years, leet, or long passwords. The synthetic changes
supply them, on old passwords from the same file and on stronger ones built from its stems.
"""

import random
import re
import string
import sys
from collections.abc import Callable
from pathlib import Path

Change = Callable[[str], str]

RANDOM = random.Random(1)
LONGEST = 32
LEET = {"a": "@4", "e": "3", "i": "1!", "o": "0", "s": "$5", "t": "7", "l": "1"}
SYMBOLS = "!!!!!@@##$$..**__-?&%+"
PRINTABLE = string.ascii_letters + string.digits + string.punctuation


def weighted(counts: dict[str, int]) -> str:
    return RANDOM.choices(list(counts), list(counts.values()))[0]


def digits(count: int) -> str:
    return "".join(RANDOM.choices(string.digits, k=count))


def year() -> str:
    return str(RANDOM.randint(1960, 2014) if RANDOM.random() < 0.3 else RANDOM.randint(2015, 2035))


def number() -> str:
    return RANDOM.choice([digits(1), digits(2), digits(2), digits(3), digits(4), year(), year()])


def strong_password(stems: list[str]) -> str:
    """What people keep under a policy: words with a number and a symbol, a phrase, or noise."""
    kind = RANDOM.random()
    if kind < 0.12:
        return "".join(RANDOM.choices(PRINTABLE, k=RANDOM.randint(8, 24)))
    if kind < 0.2:
        return digits(RANDOM.randint(6, 12))
    words = RANDOM.sample(stems, RANDOM.choice([1, 1, 2, 2, 3, 4]))
    words = RANDOM.choice([words, [words[0].title(), *words[1:]], [w.title() for w in words]])
    body, symbol = RANDOM.choice(["", "", " ", "-", "_", ".", "#"]).join(words), some_symbol()
    endings = ["", number(), number(), number() + symbol, symbol + number()]
    return (body + RANDOM.choice(endings))[-LONGEST:]


def some_symbol() -> str:
    return RANDOM.choice(SYMBOLS)


def count_on(old: str) -> str:
    """Moves a counter or a year, usually the last one and usually up by one."""
    runs = list(re.finditer(r"\d+", old))
    if not runs:
        return old + weighted({"1": 5, "2": 3, "01": 1, "02": 1})
    run = runs[-1] if RANDOM.random() < 0.85 else RANDOM.choice(runs)
    step = int(
        weighted({"1": 66, "2": 9, "3": 4, "4": 2, "5": 2, "-1": 10, "-2": 3, "10": 2, "11": 2})
    )
    return old[: run.start()] + str(abs(int(run[0]) + step)).zfill(len(run[0])) + old[run.end() :]


def new_number(old: str) -> str:
    return re.sub(r"\d+(?=\D*$)", lambda _: number(), old)


def add_tail(old: str) -> str:
    """Of the tails that Wang et al. found, 74% were digits only."""
    if RANDOM.random() < 0.74:
        return old + weighted({"1": 4, "12": 1, "123": 2, number(): 7})
    letter = RANDOM.choice(string.ascii_letters)
    return old + weighted({some_symbol(): 6, some_symbol() * 2: 1, old[-1]: 1, letter: 2})


def cut_tail(old: str) -> str:
    segment = re.sub(r"(\d+|[\W_]+)$", "", old)
    return RANDOM.choice([segment, segment, old[: -RANDOM.randint(1, 4)], old[1:]])


def flip_first(old: str) -> str:
    return re.sub("[A-Za-z]", lambda letter: letter[0].swapcase(), old, count=1)


def change_case(old: str) -> str:
    """Of their changes of case, 73% were at the first letter."""
    if RANDOM.random() < 0.73:
        return flip_first(old)
    at = RANDOM.randrange(len(old))
    return RANDOM.choice([old.swapcase(), old[:at] + flip_first(old[at:])])


def leet(old: str) -> str:
    swaps = [(a, b) for a, stand_ins in LEET.items() for b in stand_ins]
    possible = [swap for a, b in swaps for swap in [(a, b), (a, b), (b, a)] if swap[0] in old]
    return old.replace(*RANDOM.choice(possible), RANDOM.choice([1, -1])) if possible else old


def new_symbol(old: str) -> str:
    return re.sub(r"[\W_](?=[^\W_]*$)", lambda _: some_symbol(), old)


def anywhere(old: str) -> str:
    at, character = RANDOM.randrange(len(old)), RANDOM.choice(PRINTABLE)
    added, skipped = RANDOM.choice([(character, 0), (character, 1), ("", 1), (old[at], 0)])
    return old[:at] + added + old[at + skipped :]


def common_edit(old: str) -> str:
    """The single edits published with MIGP (Pal et al., 2022), in thousands."""
    head = old[:-1]
    edits = [
        (head, 355), (flip_first(old), 149), (old + "1", 131), (old.swapcase(), 72),
        (head + "1", 49), ("a" + old, 28), (head + "q", 27), (head + "0", 25), (head + "2", 24),
        (old + "a", 23), ("0" + old, 22), (old + "2", 19), (old + "0", 17), ("1" + old, 12),
    ]  # fmt: skip
    return weighted(dict(edits))


def several(old: str) -> str:
    first, second = RANDOM.sample([count_on, add_tail, change_case, leet, new_symbol], 2)
    return second(first(old))


def reverse(old: str) -> str:
    return old[::-1]


# Percent of all pairs in Wang et al., "The Next Domino to Fall". Their two largest groups are split
# here by our own judgement, with counters first since a forced change favours them.
CHANGES: dict[Change, float] = {
    # One contains the other: 10.
    add_tail: 4.0,
    cut_tail: 2.0,
    common_edit: 4.0,
    # A long common substring: 5.7.
    count_on: 3.8,
    new_number: 0.7,
    new_symbol: 0.6,
    anywhere: 0.6,
    several: 2.0,
    change_case: 1.3,
    leet: 0.3,
    reverse: 0.1,
}


def main() -> None:
    lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    olds = sorted({line.split("\t")[0] for line in lines})
    stems = sorted({stem for old in olds for stem in re.findall("[a-z]{4,}", old.lower())})
    synthetic: list[str] = []
    while len(synthetic) < len(lines):
        old = RANDOM.choice(olds) if RANDOM.random() < 0.4 else strong_password(stems)
        # A few changes to each password cost little more to learn from than one.
        for change in RANDOM.choices(list(CHANGES), list(CHANGES.values()), k=3):
            new = change(old)
            if new and new != old:
                synthetic.append(f"{old}\t{new}")
    print("\n".join(lines + synthetic))


if __name__ == "__main__":
    main()
