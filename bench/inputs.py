"""The benchmark's inputs, drawn from a data folder with a fixed seed."""

import random
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

MAX_LENGTH = 16


def rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]


class Inputs:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data = data
        self.scratch = scratch

    def write(self, name: str, lines: Iterable[str]) -> Path:
        path = self.scratch / name
        if not path.exists():
            path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path

    @cached_property
    def accounts(self) -> list[str]:
        """The phpBB accounts that the paper's network can learn, shuffled."""
        counted = ((int(row[0]), row[-1]) for row in rows(self.data / "sites/phpbb.tsv"))
        usable = (
            (count, text)
            for count, text in counted
            if text.isascii() and text.isprintable() and 0 < len(text) <= MAX_LENGTH
        )
        accounts = [text for count, text in usable for _ in range(count)]
        random.Random(1).shuffle(accounts)
        return accounts

    def training(self) -> Path:
        return self.write("training.txt", self.accounts[:100_000])

    def validation(self) -> Path:
        return self.write("validation.txt", self.accounts[-10_000:])

    def distinct(self) -> Path:
        return self.write("distinct.txt", list(dict.fromkeys(self.accounts))[:100_000])

    def linkedin(self) -> Path:
        sample = rows(self.data / "reference/linkedin-offline.tsv")[1:]
        return self.write("linkedin.txt", (row[0] for row in sample))

    def spliced(self, count: int) -> Path:
        """Lines that nothing was tuned to: the head of one password and the tail of another."""
        chance = random.Random(count)

        def splice() -> str:
            head, tail = chance.choices(self.accounts, k=2)
            return (head[: chance.randint(2, 8)] + tail[len(tail) // 2 :])[:MAX_LENGTH]

        return self.write(f"spliced-{count}.txt", (splice() for _ in range(count)))
