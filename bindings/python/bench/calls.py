"""Times a call beside Python's zxcvbn: calls.py LIST, with one password a line."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import mope
import zxcvbn

SAMPLE = 2000
ROUNDS = 3
PEER_MAX_LENGTH = 72


def microseconds(rate: Callable[[str], object], passwords: list[str]) -> float:
    start = time.perf_counter()
    for password in passwords:
        rate(password)
    return (time.perf_counter() - start) * 1e6 / len(passwords)


def main(path: str) -> None:
    lines = Path(path).read_text(encoding="utf-8", errors="replace").split("\n")
    passwords = [line for line in lines if 0 < len(line) <= PEER_MAX_LENGTH]
    passwords = passwords[:: max(1, len(passwords) // SAMPLE)][:SAMPLE]
    calls = (mope.estimate, mope.zxcvbn, zxcvbn.zxcvbn)
    # The calls take turns and each keeps its best round, so that a busy moment favours none.
    rounds = [[microseconds(call, passwords) for call in calls] for _ in range(ROUNDS)]
    ours, compatible, peer = map(min, zip(*rounds, strict=True))
    print(
        f"Python\tmope {ours:.1f} µs\tzxcvbn {peer:.1f} µs\t{peer / ours:.1f}×"
        f"\t(as zxcvbn(): {compatible:.1f} µs, {peer / compatible:.1f}×)"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
