"""Writes the keyboard layouts, from the X Keyboard Configuration Database."""

import json
import re
from functools import cache
from typing import NamedTuple

import files
from files import Folders

Keys = dict[str, list[str]]


class Layout(NamedTuple):
    """Four rows without shift and with it. A character's index is its column; a space is no key."""

    name: str
    family: str
    plain: list[str]
    shifted: list[str]


# Most used first. An ISO keyboard has a key left of `z`, and the backslash key a row lower.
ANSI, ISO = False, True
LAYOUTS = [
    ("us", "qwerty", ANSI),
    ("gb", "qwerty", ISO),
    ("de", "qwertz", ISO),
    ("fr", "azerty", ISO),
    ("ru", "russian", ANSI),
    ("es", "qwerty", ISO),
    ("latam", "qwerty", ISO),
    ("br", "qwerty", ISO),
    ("jp", "qwerty", ISO),
    ("it", "qwerty", ISO),
    ("tr", "qwerty", ISO),
    ("dubeolsik", "other", ANSI),
    ("ara", "other", ANSI),
    ("se", "qwerty", ISO),
    ("zhuyin", "other", ANSI),
    ("th", "other", ANSI),
    ("ir", "other", ANSI),
    ("ua", "russian", ANSI),
    ("cz", "qwertz", ISO),
    ("pt", "qwerty", ISO),
    ("hu", "qwertz", ISO),
    ("ch", "qwertz", ISO),
    ("gr", "other", ANSI),
    ("il", "other", ANSI),
    ("in(deva)", "other", ANSI),
    ("jp(kana)", "other", ISO),
    ("us(dvorak)", "dvorak", ANSI),
    ("us(colemak)", "colemak", ANSI),
    ("tr(f)", "other", ISO),
    ("fr(bepo)", "other", ISO),
]
# Input methods do these, so XKB does not have them: US keys, and what they type.
INPUT_METHODS = {
    "dubeolsik": (
        "qwertyuiopasdfghjklzxcvbnmQWERTOP",
        "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ",
    ),
    "zhuyin": (
        "1234567890-qwertyuiopasdfghjkl;zxcvbnm,./",
        "ㄅㄉˇˋㄓˊ˙ㄚㄞㄢㄦㄆㄊㄍㄐㄔㄗㄧㄛㄟㄣㄇㄋㄎㄑㄕㄘㄨㄜㄠㄤㄈㄌㄏㄒㄖㄙㄩㄝㄡㄥ",
    ),
}
KEYPADS = [
    Layout("keypad", "keypad", ["789+", "456", "123", " 0."], ["", "", "", ""]),
    Layout("telephone", "keypad", ["123", "456", "789", "*0#"], ["", "", "", ""]),
]
DEAD_KEYS = {
    "grave": "`", "acute": "´", "circumflex": "^", "tilde": "~", "diaeresis": "¨",
    "caron": "ˇ", "cedilla": "¸", "abovering": "°",
}  # fmt: skip
# A kana keyboard types hiragana, though its keysyms name katakana.
HIRAGANA = {code: code - 0x60 for code in range(0x30A1, 0x30F7)}


@cache
def keysyms(folders: Folders) -> dict[str, str]:
    """The character of each named keysym."""
    header = (folders.debian / "include/X11/keysymdef.h").read_text("utf-8")
    defined = re.findall(r"#define XK_(\w+)\s+(0x\w+)(?:\s*/\*[ (<]U\+(\w+))?", header)
    # An alias has no code point of its own.
    by_value = {value: chr(int(code, 16)) for _, value, code in defined if code}
    named = {name: by_value[value] for name, value, _ in defined if value in by_value}
    return named | {f"dead_{name}": accent for name, accent in DEAD_KEYS.items()}


def character(folders: Folders, keysym: str) -> str:
    """What a keysym types, or a space."""
    if number := re.fullmatch("(?:U|0x100)([0-9a-fA-F]{3,4})", keysym):
        typed = chr(int(number[1], 16))
    else:
        typed = keysyms(folders).get(keysym, " ")
    return typed.translate(HIRAGANA) if typed.isprintable() else " "


def symbols(folders: Folders, name: str) -> Keys:
    """The keysyms of each key in `file` or `file(variant)`, with what it includes."""
    file, _, variant = name.rstrip(")").partition("(")
    text = re.sub("//.*", "", (folders.debian / "share/X11/xkb/symbols" / file).read_text("utf-8"))
    sections = re.findall(
        r'([\w\s]*)xkb_symbols\s+"(.+?)"\s*\{(.*?)\n\s*\};\s*(?=\n[a-z]|\Z)', text, re.DOTALL
    )
    default = next(
        (section for flags, section, _ in sections if "default" in flags), sections[0][1]
    )
    body = next(body for _, section, body in sections if section == (variant or default))
    keys: Keys = {}
    for included, key, levels in re.findall(
        r'include\s+"(.+?)"|key\s*<(\w+)>\s*\{(.*?)\}', body, re.DOTALL
    ):
        if included:
            # These only set modifiers and the space bar.
            if not included.startswith(("level", "nbsp", "kpdl", "keypad", "capslock", "eurosign")):
                keys |= symbols(folders, included)
        elif listed := re.search(r"(?<!\w)\[(.*?)\]", levels, re.DOTALL):
            new = re.findall(r"\w+", listed[1])
            old = keys.get(key, []) + ["NoSymbol"] * len(new)
            merged = [a if b in ("any", "NoSymbol") else b for a, b in zip(old, new, strict=False)]
            keys[key] = merged + old[len(new) :]
    return keys


def geometry(iso: bool) -> list[list[str]]:
    """XKB's names for the keys, by row and column."""

    def row(letter: str, count: int) -> list[str]:
        return [f"A{letter}{column:02}" for column in range(1, count + 1)]

    return [
        ["TLDE", *row("E", 13)],
        ["", *row("D", 12), "" if iso else "BKSL"],
        ["", *row("C", 11), "BKSL" if iso else ""],
        ["LSGT" if iso else "", *row("B", 11)],
    ]


def rows(folders: Folders, name: str, iso: bool) -> list[list[str]]:
    """The rows of both levels, capitals included and every row at full length."""
    if name in INPUT_METHODS:
        typed = str.maketrans(*INPUT_METHODS[name])
        return [
            [re.sub("[A-Z]", " ", row.translate(typed)) for row in level]
            for level in rows(folders, "us", iso)
        ]
    keys = symbols(folders, name)
    keys.setdefault("BKSL", keys.get("AC12", []))
    if not name.startswith("jp"):
        # Layouts leave this key to the model's defaults.
        keys.setdefault("LSGT", ["less", "greater"])
    return [
        [
            "".join(character(folders, [*keys.get(key, []), "", ""][level]) for key in row)
            for row in geometry(iso)
        ]
        for level in (0, 1)
    ]


def layout(folders: Folders, name: str, family: str, iso: bool) -> Layout:
    """A layout as the meter reads it, which finds capitals by itself."""
    plain, shifted = rows(folders, name, iso)
    letters = "".join(plain)
    own = ["".join(" " if c in letters or c.isupper() else c for c in row) for row in shifted]
    label = name.replace("(", "-").rstrip(")")
    return Layout(label, family, [row.rstrip() for row in plain], [row.rstrip() for row in own])


@cache
def as_us(folders: Folders, name: str) -> dict[str, str]:
    """What a US layout types, in lower case, for each character of this one."""
    theirs, ours = ("".join(map("".join, rows(folders, n, ANSI))) for n in (name, "us"))
    # Backwards, so that an unshifted key wins.
    pairs = zip(reversed(theirs), reversed(ours.lower()), strict=True)
    return {meant: typed for meant, typed in pairs if " " not in (meant, typed)}


def write(folders: Folders) -> None:
    """Writes `core/keyboards.json`, a layout a line."""
    layouts = [layout(folders, *entry) for entry in LAYOUTS] + KEYPADS
    objects = (json.dumps(entry._asdict(), ensure_ascii=False) for entry in layouts)
    files.write(folders.sources / "core/keyboards.json", [["["], [",\n".join(objects)], ["]"]])
