"""Writes the training list and the packs' source files. Usage: prepare.py DATA WORK [STEP...]"""

import sys
import time
from pathlib import Path

import cldr
import core_words
import english_phrases
import english_words
import keyboards
import languages
import passwords
import romanisation
import training
import word_model
from files import Folders

# In order: the English dictionary takes in the word model's words.
STEPS = {
    "training": training.write,
    "passwords": passwords.write,
    "core-words": core_words.write,
    "months": cldr.write,
    "keyboards": keyboards.write,
    "word-model": word_model.write,
    "english-words": english_words.write,
    "english-phrases": english_phrases.write,
    "languages": languages.write,
    "romanisation": romanisation.write,
}


def main(arguments: list[str]) -> None:
    """Runs the steps that are named, or all of them."""
    if len(arguments) < 2 or not set(arguments[2:]) <= STEPS.keys():
        sys.exit(f"usage: prepare.py DATA WORK [{'|'.join(STEPS)}]...")
    data, work, *steps = arguments
    for step in steps or STEPS:
        start = time.process_time()
        STEPS[step](Folders.of(Path(data), Path(work)))
        print(f"{step}: {time.process_time() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
