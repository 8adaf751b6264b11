"""Chinese words, and the ways that they are typed."""

import importlib
import logging
import re
from functools import cache
from typing import Any

import files
from files import Folders
from words import Word

HAN = re.compile("[\u3400-\u9fff]+")


@cache
def dictionary(folders: Folders) -> list[Word]:
    """Jieba's words, commonest first."""
    rows = [line.split() for line in files.lines(folders.python / "jieba/dict.txt")]
    rows.sort(key=lambda row: -int(row[1]))
    texts = [row[0] for row in rows if HAN.fullmatch(row[0])]
    return [Word("word", rank, text) for rank, text in enumerate(texts, 1)]


@cache
def converter(configuration: str) -> Any:
    """OpenCC, between simplified and traditional characters."""
    return importlib.import_module("opencc").OpenCC(configuration)


@cache
def traditional(text: str) -> str:
    """As Taiwan writes it."""
    return str(converter("s2tw").convert(text))


@cache
def simplified(text: str) -> str:
    """As the mainland writes it."""
    return str(converter("t2s").convert(text))


def segment(text: str) -> list[str]:
    """The words of a text in either kind of characters."""
    jieba = importlib.import_module("jieba")
    jieba.setLogLevel(logging.WARNING)
    plain = simplified(text)
    cuts = jieba.tokenize(plain if len(plain) == len(text) else text, HMM=False)
    return [text[start:end] for _, start, end in cuts]


@cache
def syllables(text: str) -> list[str]:
    """Pinyin without tones, and with `v` for `ü` as keyboards have it."""
    return list(importlib.import_module("pypinyin").lazy_pinyin(simplified(text)))


@cache
def zhuyin(text: str) -> str:
    """Zhuyin with tone marks. The first tone is the space bar, which a password leaves out."""
    pypinyin = importlib.import_module("pypinyin")
    return "".join(pypinyin.lazy_pinyin(simplified(text), style=pypinyin.Style.BOPOMOFO))
