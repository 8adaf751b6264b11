"""Writes `training.tsv`, `common.tsv` and `words.tsv`. Usage: prepare.py DATA PACKAGES OUTPUT"""

import sys
from pathlib import Path

import lists
import words

# The network also learns the words up to this rank, so that it knows many languages by sight.
TRAINING_RANK = 100_000


def main(data: Path, packages: Path, output: Path) -> None:
    """Merges the data folder's lists and the packages' words."""
    sys.path.append(str(packages))
    common, rare = lists.frequencies(data)
    gathered = words.gather(packages, common)
    spellings = {words.in_ascii(word.text) for word in gathered if word.rank <= TRAINING_RANK}
    lessons = {text for text in spellings if text.isascii() and len(text) >= 5}
    lists.write(output / "training.tsv", lists.for_training(common, rare, lessons))
    lists.write(output / "common.tsv", lists.for_table(common))
    words.write(output / "words.tsv", gathered, words.ordered_lists(packages))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
