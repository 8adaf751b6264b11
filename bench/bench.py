"""Times every command and binding, beside the fastest peer where there is one."""

import argparse
import json
import math
import os
import re
import statistics
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from inputs import Inputs
from measure import Argument, Timing, compare, printed, report, timed, typical

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
MOPE = Path(os.environ.get("MOPE", ROOT / "target/release/mope"))
PEER_PYTHON = os.environ.get("PEER_PYTHON", sys.executable)

# The usual list has 100,000 lines.
SIZES = (10_000, 1_000_000)
PAPER_LSTM = ("--kind", "fla", "--preset", "paper")
BATCH = "import mope, sys; mope.estimate_batch(open(sys.argv[1]).read().splitlines())"


def train(passwords: Path, model: Path, *options: Argument) -> Timing:
    return timed(MOPE, "train", "offline", passwords, "--layout", "literal", "-o", model, *options)


def score(passwords: Path, *options: Argument, output: Path | None = None) -> Timing:
    return timed(MOPE, "score", passwords, "--layout", "literal", "--json", *options, output=output)


def network(inputs: Inputs) -> None:
    """One LSTM beside PyTorch, and the default mixture beside that LSTM."""
    lists = (inputs.training(), inputs.validation(), inputs.distinct())
    torch = json.loads(printed(PEER_PYTHON, BENCH / "torch_peer.py", *lists))
    lstm, mixture, scores = (inputs.scratch / name for name in ("lstm", "mixture", "scores"))
    epoch = train(inputs.training(), lstm, *PAPER_LSTM, "--epochs", 1, "--draws", 100)
    compare("One epoch, 100,000 accounts, batch 128", epoch.seconds, "PyTorch", torch["epoch"])
    score(inputs.validation(), "--model", lstm, output=scores)
    nats = (json.loads(line)["log_probability"] for line in scores.read_text().splitlines())
    bits = -statistics.mean(nats) / math.log(2)
    print(f"  validation loss after it: {bits:.2f} bits, PyTorch {torch['bits']:.2f}")

    single = score(inputs.distinct(), "--model", lstm).seconds
    compare("Scoring 100,000 distinct passwords, one LSTM", single, "PyTorch", torch["score"])
    train(inputs.training(), mixture, "--epochs", 1, "--draws", 100)
    mixed = score(inputs.distinct(), "--model", mixture).seconds
    compare("The same, one LSTM beside the default mixture", single, "mixture", mixed)


def clustering(inputs: Inputs) -> None:
    options = ("--preset", "paper", "--epochs", 1, "--draws", 100)
    log = train(inputs.training(), inputs.scratch / "paper", *options).stderr
    ours = float(re.findall(r"Clustering: done in ([\d.]+)", log)[0])
    theirs = float(printed(PEER_PYTHON, BENCH / "sklearn_peer.py", inputs.training()))
    compare("Clustering 100,000 accounts, k from 30 to 70", ours, "scikit-learn", theirs)


def meter(inputs: Inputs) -> None:
    """The commands that rate with the built-in meter."""
    for work, options, text in (
        ("check", (), "Tulip&anvil77\n"),
        ("check, 1,007 characters", (), "Tulip&anvil77 or 3 " * 53 + "\n"),
        ("check --previous", ("--previous",), "Tulip&anvil77\nTulip&anvil78\n"),
    ):
        report(work, typical(51, partial(timed, MOPE, "check", *options, stdin=text)))
    for size in SIZES:
        passwords = inputs.spliced(size)
        report(f"score, {size:,} lines", typical(3, partial(score, passwords)), size)
        audit = partial(timed, MOPE, "audit", passwords, "-o", inputs.scratch / "audit.html")
        report(f"audit, {size:,} lines", typical(3, audit), size)


def offline(inputs: Inputs) -> None:
    """The researcher's commands. Training takes one epoch, since time is linear in epochs."""
    model, student, page = (inputs.scratch / name for name in ("model", "meter", "page.html"))
    for size in SIZES:
        passwords = inputs.spliced(size)
        report(f"train offline, {size:,} lines", train(passwords, model, "--epochs", 1), size)
        distill = timed(MOPE, "distill", model, passwords, "-o", student, "--epochs", 1)
        report(f"distill, {size:,} lines", distill, size)
        evaluation = timed(MOPE, "eval", passwords, "--model", model, "-o", page)
        report(f"eval, {size:,} lines", evaluation, size)
        report(f"inspect, a model of {size:,} lines", timed(MOPE, "inspect", model))


def generate(inputs: Inputs) -> None:
    lstm = inputs.scratch / "generator"
    train(inputs.training(), lstm, *PAPER_LSTM, "--epochs", 3)
    for count in (100_000, 10_000_000):
        timing = timed(MOPE, "generate", "--model", lstm, "--count", count)
        report(f"generate, {count:,} from one LSTM", timing, count)
        timing = timed(MOPE, "generate", "--count", count)
        report(f"generate, {count:,} from the built-in meter", timing, count)
    timing = timed(MOPE, "generate", "--count", 3_000, "--min-length", 12)
    report("generate, 3,000 of 12 characters or more", timing)


def online(inputs: Inputs) -> None:
    model, pairs = inputs.scratch / "online", inputs.data / "pairs/train.tsv"
    for size in (9_000, 90_000):
        timing = timed(MOPE, "train", "online", pairs, "-o", model, "--sample", size, "--epochs", 1)
        report(f"train online, {size:,} pairs", timing, size)
    for count in (1_000, 10_000):
        timing = timed(MOPE, "tweaks", "--model", model, "--count", count, stdin="Tulip77\n")
        report(f"tweaks, {count:,} candidates", timing, count)


def calls(inputs: Inputs) -> None:
    """One call from Rust, Node and Python, each beside that language's zxcvbn."""
    example = ("-p", "mope", "--features", "versus-zxcvbn", "--example", "versus_zxcvbn")
    cargo = ("cargo", "run", "--quiet", "--release", "--manifest-path", ROOT / "Cargo.toml")
    for name, passwords in (("LinkedIn", inputs.linkedin()), ("Spliced", inputs.spliced(10_000))):
        print(f"{name} sample")
        print(printed(*cargo, *example, "--", passwords))
        print(printed("node", ROOT / "bindings/wasm/bench/calls.js", passwords))
        print(printed(sys.executable, ROOT / "bindings/python/bench/calls.py", passwords))
    for size in SIZES:
        batch = typical(3, partial(timed, sys.executable, "-c", BATCH, inputs.spliced(size)))
        report(f"Python's estimate_batch, {size:,} lines", batch, size)


def server(inputs: Inputs) -> None:
    load = ROOT / "crates/mope-serve/bench/load.py"
    print(printed(sys.executable, load, inputs.linkedin(), "--mope", MOPE))
    print("The slowest requests")
    print(printed(sys.executable, load.with_name("slowest.py"), "--mope", MOPE))


PARTS: dict[str, Callable[[Inputs], None]] = {
    part.__name__: part
    for part in (meter, calls, server, network, clustering, offline, generate, online)
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with sites/, reference/ and pairs/")
    parser.add_argument("parts", nargs="*", metavar="part", help=f"of {', '.join(PARTS)}")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(args.data, Path(scratch))
        for name in args.parts or PARTS:
            print(f"\n== {name}", flush=True)
            PARTS[name](inputs)


if __name__ == "__main__":
    main()
