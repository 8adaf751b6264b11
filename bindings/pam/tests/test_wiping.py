"""Searches the application's memory for what was typed."""

import re
import subprocess
from pathlib import Path

import pytest
from pam_harness import Pam

# Each has a stretch that is in no dictionary, and that folding leaves as it is.
OLD, REFUSED, NEW = "{}zqjvwxkq{}", "{}xkwqzjvq zorblax{}", "{}jqxvzkwq tundra oboe{}"
STRETCHES = ["zqjvwxkq", "xkwqzjvq", "jqxvzkwq"]


def writable_memory(pid: int) -> bytes:
    parts = []
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            span, permissions = line.split()[:2]
            if permissions.startswith("rw"):
                start, end = (int(address, 16) for address in span.split("-"))
                memory.seek(start)
                parts.append(memory.read(end - start))
    return b"".join(parts)


def stretches_in(process: subprocess.Popen[bytes]) -> list[str]:
    """Finds them as bytes, as UTF-32, and as a field of records of up to 32 bytes."""
    memory = writable_memory(process.pid)

    def found(stretch: str) -> bool:
        strides = (f".{{{gap}}}".join(stretch).encode() for gap in [0, 1, *range(3, 32, 4)])
        return any(re.search(pattern, memory, re.DOTALL) for pattern in strides)

    return [stretch for stretch in STRETCHES if found(stretch)]


def type_until(process: subprocess.Popen[bytes], answers: list[str], awaited: bytes) -> None:
    assert process.stdin and process.stdout
    process.stdin.write("".join(answer + "\n" for answer in answers).encode())
    process.stdin.flush()
    assert any(line.startswith(awaited) for line in process.stdout)


# The meter keeps a short text on the stack and a long one on the heap, where `free` itself
# overwrites the first bytes.
@pytest.mark.parametrize("around", [("", ""), ("Große Walrösser mögen keine Gurken ", "é")])
def test_no_copy_of_a_password_is_left(pam: Pam, around: tuple[str, str]) -> None:
    old, refused, new = (password.format(*around) for password in [OLD, REFUSED, NEW])
    pam.configure("password requisite {mope}\npassword required {store} old use_authtok\n")
    with pam.start() as process:
        type_until(process, [old, refused, new], b"prompt: Retype")
        # libpam still holds these two, which shows that the search can find them.
        assert {STRETCHES[0], STRETCHES[2]} <= set(stretches_in(process))
        type_until(process, [new], b"status: 0")
        assert stretches_in(process) == []
