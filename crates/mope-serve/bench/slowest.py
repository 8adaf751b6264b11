"""Times the slowest requests that we know, against a mope serve that it starts on loopback.

Each has 100 account details and a previous password, and the server has a blocklist. The texts are
drawn from alphabets that give the most matches and views, at every length where a limit changes.
"""

import argparse
import http.client
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
# The last is past what the meter reads, but within the limit on a body.
LENGTHS = (64, 100, 128, 1024, 150_000)
RUNS = 3
ALPHABETS: dict[str, Sequence[str]] = {
    "letters": "abcdefghijklmnopqrstuvwxyz",
    "one letter": "a",
    "two letters": "an",
    "digits": "012",
    "leet": "a1li|!70e3",
    "words": ("the", "an", "in", "a", "I", "on", "no", "to", "me", "so"),
    "spaced words": ("the ", "An ", "in-", "a.", "I ", "0n ", "me_", "|-|i"),
    "Cyrillic": ("а", "н", "о", "на", "щ", "ю", "ё ", "ä", "1", "А"),
    "Han": "的一是不了人我在有他",
    "Hangul": "이다는을의에가",
    "mixed": ("a", "A", "1", "|\\/|", "а", "щ", "α", "的", "이", " ", ".", "aa", "ph", "ㄅ"),
}


def requests() -> Iterator[tuple[str, bytes]]:
    chance = random.Random(1)
    for (name, alphabet), length, wrapped in itertools.product(
        ALPHABETS.items(), LENGTHS, (False, True)
    ):
        text = "".join(chance.choices(alphabet, k=length))[:length]
        password = f'"{text[:-2]}"' if wrapped else text
        previous = "".join(c if chance.random() < 0.85 else "q" for c in password[:1024])
        starts = (chance.randrange(min(length, 128)) for _ in range(100))
        details = [text[start:][: chance.choice((3, 5, 8, 13, 24, 256))] for start in starts]
        body = {"password": password, "previous": previous, "user_inputs": details}
        wanted = {"policy": "nist", "explain": True}
        yield (
            f"{name}, {length}" + ", quoted" * wrapped,
            json.dumps(body | wanted, ensure_ascii=False).encode(),
        )


def seconds(connection: http.client.HTTPConnection, body: bytes) -> float:
    start = time.perf_counter()
    connection.request("POST", "/v1/estimate", body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = response.read()
    if response.status != http.HTTPStatus.OK:
        sys.exit(f"{response.status}: {answer.decode()}")
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("more", type=Path, nargs="*", help="files with a request each")
    parser.add_argument("--mope", default=str(ROOT / "target/release/mope"))
    arguments = parser.parse_args()

    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as blocklist:
        chance = random.Random(2)
        for alphabet in ALPHABETS.values():
            entries = (
                "".join(chance.choices(alphabet, k=chance.randint(4, 12))) for _ in range(999)
            )
            blocklist.writelines(f"{entry}\n" for entry in entries if entry.isalnum())
        blocklist.flush()
        serve = [arguments.mope, "serve", "--listen", "127.0.0.1:0", "--blocklist", blocklist.name]
        with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
            try:
                greeting = server.stderr.readline() if server.stderr else ""
                port = re.search(r"http://127\.0\.0\.1:(\d+)/", greeting)
                if not port:
                    sys.exit(f"the server did not start: {greeting}")
                connection = http.client.HTTPConnection("127.0.0.1", int(port[1]))
                given = [(path.name, path.read_bytes()) for path in arguments.more]
                times = {
                    name: min(seconds(connection, body) for _ in range(RUNS))
                    for name, body in (*requests(), *given)
                }
            finally:
                server.terminate()
    slowest = sorted(times, key=lambda name: -times[name])[:5]
    for name in dict.fromkeys([*slowest, *(name for name, _ in given)]):
        print(f"{name:30}{times[name] * 1000:6.1f} ms")


if __name__ == "__main__":
    main()
