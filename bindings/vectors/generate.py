"""Writes the shared vectors: requests that every interface must answer alike.

No password holds a line break, since the command reads lines.
"""

import json
import random
import string
import unicodedata
from collections.abc import Callable
from pathlib import Path

COUNT = 1200
WORDS = (
    "password dragon monkey summer winter orange castle pepper silver hello love tiger window "
    "gravel tulip oboe lantern michael jessica garcia monday tuesday one two three soleil "
    "Sonnenblume contraseña fenêtre Straße İstanbul пароль солнце κωδικός 密码 パスワード 비밀번호 "
    "סיסמה مرحبا नमस्ते"
).split()
ROWS = [
    "qwertyuiop[]",
    "asdfghjkl;'",
    "1qaz2wsx3edc4rfv",
    "!@#$%^&*()_+",
    "azertyuiop",
    "qwertzuiopü",
    "йцукенгшщзхъ",
    "7894561230",
    "αβγδεζηθικλμ",
    string.ascii_lowercase,
    string.digits[::-1],
]
DETAILS = ["Marlowe Quillfeather", "mquill@example.org", "Zorblax", "Åsa Öberg", "山田", "1987", ""]
AWKWARD = (
    " \t\"'\\<>&\x01\x7f\x85\xa0\u0301\u200b\u200d\u202e\u2028\ufb03\ufffd\uffff😀👩𝔭\U0010ffff"
)
PRINTABLE = string.ascii_letters + string.digits + string.punctuation + " "
LEET = str.maketrans("aeiost", "@3!057")
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}

rng = random.Random(1)


def characters(alphabet: str, least: int, most: int) -> str:
    return "".join(rng.choices(alphabet, k=rng.randint(least, most)))


def disguised(text: str) -> str:
    disguises = [
        text.capitalize(),
        text.upper(),
        text[::-1],
        text.translate(LEET),
        text.translate(FULL_WIDTH),
        unicodedata.normalize("NFD", text),
    ]
    return rng.choice(disguises) if rng.random() < 0.5 else text


def row() -> str:
    start = rng.randrange(4)
    return rng.choice(ROWS)[start : start + rng.randint(3, 12)]


def date() -> str:
    parts = [f"{rng.randint(1, 28):02}", f"{rng.randint(1, 12):02}", str(rng.randint(1950, 2035))]
    return rng.choice(["", ".", "/", "-"]).join(parts[rng.choice([0, 0, 2]) :])


PARTS: list[Callable[[], str]] = [
    *[lambda: disguised(rng.choice(WORDS))] * 5,
    row,
    date,
    lambda: characters(string.digits, 1, 8),
    lambda: characters(PRINTABLE, 1, 14),
    lambda: characters(AWKWARD, 1, 4),
    lambda: characters(PRINTABLE + "é😀", 1, 3) * rng.randint(2, 8),
]


def password(parts: int) -> str:
    separator = rng.choice(["", "", "", " ", "-", "_"])
    return separator.join(rng.choice(PARTS)() for _ in range(parts))


def request() -> dict[str, object]:
    text = password(rng.choice([1, 1, 1, 2, 2, 2, 3, 4, 6]))
    extras: dict[str, object] = {}
    if rng.random() < 0.15:
        extras["user_inputs"] = details = rng.sample(DETAILS, rng.randint(1, 3))
        text = disguised(details[0].split(" ")[-1]) + text[:3]
    if rng.random() < 0.15:
        changes = [text, text[:-1], text + "1", text.swapcase(), "x" + text[2:], password(2)]
        extras["previous"] = rng.choice(changes)
    if rng.random() < 0.15:
        extras["policy"] = rng.choice(["nist", "nist-mfa"])
    if rng.random() < 0.15:
        extras["min_score"] = rng.randint(0, 4)
    if rng.random() < 0.3:
        extras["explain"] = True
    return {"password": text, **extras}


def main() -> None:
    edges = ["", " ", "a", *AWKWARD, "<img src=x onerror=alert(1)>", "a" * 5000, "😀" * 1025]
    edges += [characters(PRINTABLE, n, n) for n in (72, 256, 1023, 1024, 1025)]
    edges += [password(parts) for parts in (20, 40, 80, 160)]
    requests: list[dict[str, object]] = [{"password": p, "explain": True} for p in edges]
    requests += [request() for _ in range(COUNT - len(requests))]
    lines = "".join(json.dumps(each) + "\n" for each in requests)
    vectors = Path(__file__).parents[2] / "crates/mope/tests/meter/vectors.jsonl"
    vectors.write_text(lines, encoding="ascii")


if __name__ == "__main__":
    main()
