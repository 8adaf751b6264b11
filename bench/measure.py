"""Running a command under a clock, and printing the results."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Argument = str | int | Path


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    stderr: str


def timed(*command: Argument, stdin: str = "", output: Path | None = None) -> Timing:
    """Times a whole process, which must succeed."""
    with (
        tempfile.TemporaryFile("w+") as given,
        tempfile.TemporaryFile("w+") as errors,
        open(output or os.devnull, "wb") as out,
        tempfile.NamedTemporaryFile("r") as peak,
    ):
        given.write(stdin)
        given.seek(0)
        # A child of this process would inherit its peak memory; a child of GNU time does not.
        watched = ["time", "-f", "%M", "-o", peak.name, *map(str, command)]
        start = time.perf_counter()
        code = subprocess.call(watched, stdin=given, stdout=out, stderr=errors)
        seconds = time.perf_counter() - start
        errors.seek(0)
        if code != 0:
            sys.exit(f"{command[:3]} failed: {errors.read()}")
        return Timing(seconds, int(peak.read()) / 1000, errors.read())


def typical(runs: int, run: Callable[[], Timing]) -> Timing:
    """The median run. One run of a short command is mostly noise."""
    return sorted((run() for _ in range(runs)), key=lambda timing: timing.seconds)[runs // 2]


def printed(*command: Argument) -> str:
    """What a command prints."""
    return subprocess.check_output([str(part) for part in command], text=True).rstrip()


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def report(work: str, timing: Timing, items: int = 0) -> None:
    rate = f"{items / timing.seconds:,.0f}/s" if items else ""
    print(f"{work:58}{duration(timing.seconds):>10}{timing.megabytes:>7.0f} MB{rate:>14}")


def compare(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{work:58}{duration(ours):>10}   {peer} {duration(theirs)}: {theirs / ours:.1f}×")
