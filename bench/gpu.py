"""Times training on a GPU, and compares its models with the CPU's. Build first:

cargo build --release -p mope-cli -p mope-lab --features cuda --bins --examples
"""

import argparse
import json
import math
import os
import re
import statistics
import tempfile
from pathlib import Path

from inputs import Inputs
from measure import Argument, Timing, duration, printed, timed

RELEASE = Path(os.environ.get("RELEASE", Path(__file__).resolve().parents[1] / "target/release"))
MOPE = RELEASE / "mope"
BATCHES = (128, 4096)
DEVICES = ("cuda", "cpu")


def show(work: str, timing: Timing, result: str = "") -> None:
    stages = re.findall(r"(.+): done in ([\d.]+ s)", timing.stderr)
    print(f"{work}: {duration(timing.seconds)}{result}")
    if stages:
        print("  " + "; ".join(f"{stage}, {time}" for stage, time in stages), flush=True)


def train(inputs: Inputs, model: Path, device: str, *options: Argument) -> Timing:
    data = (inputs.training(), "--layout", "literal")
    return timed(MOPE, "train", "offline", *data, "-o", model, "--device", device, *options)


def bits(inputs: Inputs, model: Path) -> float:
    """The loss on accounts that the model has not seen. The CPU scores every model."""
    options = ("--layout", "literal", "--json", "--model", model)
    scores = printed(MOPE, "score", inputs.validation(), *options).splitlines()
    nats = (float(json.loads(line)["log_probability"]) for line in scores)
    return -statistics.mean(nats) / math.log(2)


def rates(inputs: Inputs, _: argparse.Namespace) -> None:
    command = (RELEASE / "examples/training_rate", inputs.data / "sites/phpbb.tsv", *BATCHES)
    for batch, rate in zip(BATCHES, printed(*command).split(), strict=True):
        print(f"The paper's LSTM, batch {batch:,}: {int(rate):,} accounts a second")


def paper(inputs: Inputs, args: argparse.Namespace) -> None:
    model = inputs.scratch / "paper"
    for device in args.devices:
        for seed in args.seeds:
            timing = train(inputs, model, device, "--preset", "paper", "--seed", seed)
            show(f"{device}, seed {seed}", timing, f", {bits(inputs, model):.3f} bits")


def default(inputs: Inputs, args: argparse.Namespace) -> None:
    model, student = inputs.scratch / "default", inputs.scratch / "student"
    for device in args.devices:
        show(f"{device}, train", train(inputs, model, device), f", {bits(inputs, model):.3f} bits")
        options = (inputs.training(), "--layout", "literal", "--bare", "-o", student)
        timing = timed(MOPE, "distill", model, *options, "--device", device)
        show(f"{device}, distill", timing, f", {bits(inputs, student):.3f} bits")
        timing = timed(MOPE, "generate", "--model", model, "--count", 1_000_000, "--device", device)
        show(f"{device}, generate 1,000,000", timing)


def online(inputs: Inputs, args: argparse.Namespace) -> None:
    command = (MOPE, "train", "online", inputs.data / "pairs/train.tsv")
    for device in args.devices:
        timing = timed(*command, "-o", inputs.scratch / "online", "--device", device)
        loss = re.findall(r"([\d.]+) bits on held-out pairs", timing.stderr)[-1]
        show(device, timing, f", {loss} bits")


PARTS = {part.__name__: part for part in (rates, paper, default, online)}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="a folder with sites/ and pairs/")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--devices", nargs="+", choices=DEVICES, default=DEVICES)
    parser.add_argument("--seeds", nargs="+", type=int, default=(1, 2, 3), help="for `paper`")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(args.data, Path(scratch))
        for name in args.parts:
            print(f"\n== {name}", flush=True)
            PARTS[name](inputs, args)


if __name__ == "__main__":
    main()
