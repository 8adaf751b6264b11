"""Loads mope serve on loopback with wrk, one password a request, beside zxcvbn.js in Node.

It starts both servers itself, and needs Linux, wrk and `npm ci` in bindings/wasm.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
CONNECTIONS = 64
MOST_PASSWORDS = 100_000
PEER_SECONDS = 4


def resident_mb(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1000


def load(command: list[str], bodies: str, seconds: int) -> tuple[dict[str, float], list[float]]:
    """wrk's totals, and the server's memory at each second."""
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            greeting = server.stderr.readline() if server.stderr else ""
            url = re.search(r"http://127\.0\.0\.1:\d+/", greeting)
            if not url:
                sys.exit(f"the server did not start: {greeting}")
            wrk = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", f"-s{HERE / 'requests.lua'}"]
            wrk += [url[0] + "v1/estimate", "--", bodies]
            with subprocess.Popen(wrk, stdout=subprocess.PIPE, text=True) as client:
                memory = []
                while client.poll() is None:
                    time.sleep(1)
                    memory.append(resident_mb(server.pid))
                return json.loads(client.communicate()[0].splitlines()[-1]), memory
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="one password a line")
    parser.add_argument("--mope", default=str(ROOT / "target/release/mope"))
    parser.add_argument("--seconds", type=int, default=30)
    arguments = parser.parse_args()

    lines = arguments.list.read_text(encoding="utf-8", errors="replace").split("\n")
    with tempfile.NamedTemporaryFile("w") as bodies:
        passwords = filter(None, lines[:MOST_PASSWORDS])
        bodies.writelines(json.dumps({"password": password}) + "\n" for password in passwords)
        bodies.flush()
        serve = [arguments.mope, "serve", "--listen", "127.0.0.1:0"]
        ours, memory = load(serve, bodies.name, arguments.seconds)
        node = ["node", str(ROOT / "bindings/wasm/bench/peer-server.js")]
        peer, _ = load(node, bodies.name, min(PEER_SECONDS, arguments.seconds))
    print(
        f"HTTP\tmope {ours['per_second']:,.0f}/s\tzxcvbn.js {peer['per_second']:,.0f}/s"
        f"\t{ours['per_second'] / peer['per_second']:.1f}×"
        f"\t({arguments.seconds} s, {ours['errors']} errors, 99% within {ours['p99_ms']:.1f} ms, "
        f"memory from {memory[0]:.1f} to {memory[-1]:.1f} MB)"
    )


if __name__ == "__main__":
    main()
