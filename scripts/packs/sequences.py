"""Words whose order everybody knows."""

import json

import cldr
import files
import spelling
import words
from files import Folders


def of(folders: Folders, code: str) -> list[list[str]]:
    """Numerals, weekdays, months and the like in one language."""
    lists = [texts for language, *texts in files.table("ordered-lists.txt") if language == code]
    for path in words.zxcvbn_ts_files(folders, code):
        if path.stem == "wordSequences":
            lists += json.loads(path.read_text("utf-8")).values()
    for field in ["days", "months"]:
        lists += list(cldr.calendar(code, field, ["wide"]))[::2]
    spelled = ([spelling.word(text) for text in texts] for texts in lists)
    return [texts for texts in spelled if all(texts)]
