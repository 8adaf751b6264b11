import json
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def vectors():
    """Each request with what Rust says of it, as `.ci/bindings build` wrote them."""
    lines = (Path(__file__).parent / "target/expected.jsonl").read_bytes().splitlines()
    assert len(lines) >= 1000
    return [json.loads(line) for line in lines]
