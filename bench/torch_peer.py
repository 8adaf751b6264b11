"""The paper's LSTM in PyTorch: torch_peer.py TRAINING VALIDATION SCORED.

Prints, as JSON, the best seconds for one epoch and for scoring, and the validation loss in bits.
PyTorch gets its fastest case: batches of one length, encoded before the clock starts, fused Adam,
and bf16 as well as f32 where the CPU has it.
"""

import json
import math
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

TOKENS = 96
PADDING = -1
WARM_UP_BATCHES = 30


def batches(path: str, size: int) -> list[Tensor]:
    """Rows of a start token, a password and an end token, in batches that are shuffled."""
    passwords = sorted(Path(path).read_bytes().splitlines(), key=len)
    encoded = [torch.tensor([0, *(byte - 31 for byte in text), 0]) for text in passwords]
    groups = [encoded[at : at + size] for at in range(0, len(encoded), size)]
    random.Random(1).shuffle(groups)
    return [nn.utils.rnn.pad_sequence(group, True, PADDING) for group in groups]


def seconds(step: Callable[[Tensor], object], work: list[Tensor]) -> float:
    start = time.perf_counter()
    for batch in work:
        step(batch)
    return time.perf_counter() - start


def measure(precision: torch.dtype, work: list[list[Tensor]]) -> dict[str, float]:
    training, validation, scored = work
    torch.manual_seed(1)
    embedding, lstm = nn.Embedding(TOKENS, 64), nn.LSTM(64, 256, batch_first=True)
    head = nn.Sequential(nn.Dropout(0.15), nn.Linear(256, 128), nn.ReLU(), nn.Linear(128, TOKENS))
    model = nn.ModuleList([embedding, lstm, head])
    adam = torch.optim.Adam(model.parameters(), lr=1e-3, fused=True)

    def surprise(batch: Tensor) -> Tensor:
        with torch.autocast("cpu", precision, enabled=precision != torch.float32):
            logits = head(lstm(embedding(batch[:, :-1].clamp(min=0)))[0])
        logits, labels = logits.flatten(0, 1).float(), batch[:, 1:].flatten()
        return nn.functional.cross_entropy(logits, labels, ignore_index=PADDING, reduction="sum")

    def learn(batch: Tensor) -> None:
        (surprise(batch) / len(batch)).backward()
        adam.step()
        adam.zero_grad()

    seconds(lambda batch: surprise(batch).backward(), training[:WARM_UP_BATCHES])
    adam.zero_grad()
    epoch = seconds(learn, training)
    model.eval()
    with torch.inference_mode():
        nats = sum(surprise(batch).item() for batch in validation) / sum(map(len, validation))
        return {"epoch": epoch, "score": seconds(surprise, scored), "bits": nats / math.log(2)}


def main(training: str, validation: str, scored: str) -> None:
    work = [batches(training, 128), batches(validation, 512), batches(scored, 512)]
    has_bf16 = torch.ops.mkldnn._is_mkldnn_bf16_supported()
    runs = [measure(kind, work) for kind in [torch.float32] + [torch.bfloat16] * has_bf16]
    print(json.dumps({name: min(run[name] for run in runs) for name in runs[0]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
