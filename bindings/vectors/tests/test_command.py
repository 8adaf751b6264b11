"""The vectors through `mope check` and `mope serve`, and the server as a process."""

import json
import os
import re
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import jsonschema
import openapi_spec_validator
import pytest

MOPE = os.environ.get("MOPE", Path(__file__).parents[3] / "target/debug/mope")


def check(request):
    arguments = [f"--user-input={detail}" for detail in request.get("user_inputs", [])]
    arguments += [f"--{key}" for key in ("explain", "previous") if key in request]
    for key in ("policy", "min_score"):
        if key in request:
            arguments.append(f"--{key.replace('_', '-')}={request[key]}")
    lines = "".join(request[key] + "\n" for key in ("previous", "password") if key in request)
    command = [MOPE, "check", "--json", *arguments]
    done = subprocess.run(command, input=lines.encode(), capture_output=True, check=False)
    assert done.stderr == b""
    return json.loads(done.stdout), done.returncode


def test_the_command_agrees(vectors):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(check, [vector["request"] for vector in vectors])
    for vector, result in zip(vectors, results, strict=True):
        refused = not vector["estimate"].get("verdict", {"accepted": True})["accepted"]
        assert result == (vector["estimate"], refused), vector["request"]


@pytest.fixture
def server():
    command = [MOPE, "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        process.port = int(re.search(rb"127.0.0.1:(\d+)", process.stdout.readline())[1])
        yield process
        process.kill()


@pytest.fixture
def send(server):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)

    def send(body, method="POST", path="/v1/estimate"):
        connection.request(method, path, body and json.dumps(body).encode())
        return json.load(connection.getresponse())

    yield send
    connection.close()


def test_the_server_agrees(vectors, send):
    for vector in vectors:
        assert send(vector["request"]) == vector["estimate"], vector["request"]
    batch = vectors[:1000]
    assert send([v["request"] for v in batch]) == [v["estimate"] for v in batch]


def test_a_lone_surrogate_is_a_replacement_character(send):
    lone, replaced = send([{"password": p, "explain": True} for p in ("a\ud800b", "a\ufffdb")])
    assert lone == replaced


def test_the_api_document_is_valid_and_true(vectors, send):
    document = send(None, "GET", "/openapi.json")
    openapi_spec_validator.validate(document)
    assert set(document["components"]["schemas"]["Estimate"]["properties"]) == {
        key for vector in vectors for key in vector["estimate"]
    }
    for name in ("Request", "Estimate"):
        schema = {**document, "type": "array", "items": {"$ref": f"#/components/schemas/{name}"}}
        jsonschema.validate([vector[name.lower()] for vector in vectors[::4]], schema)


def test_sigterm_finishes_the_request_and_nothing_is_logged(server, send):
    assert "error" in send({"hunter2": "hunter2"})
    body = b'{"password": "hunter2"}'
    head = b"POST /v1/estimate HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as client:
        client.sendall(head % len(body))
        assert b"100 Continue" in client.recv(100)
        server.send_signal(signal.SIGTERM)
        with pytest.raises(subprocess.TimeoutExpired):
            server.wait(0.3)
        client.sendall(body)
        assert client.makefile("rb").read().startswith(b"HTTP/1.1 200")
    assert server.wait(60) == 0
    assert server.stdout.read() == b""


def test_a_port_in_use_is_an_error_with_a_remedy(server):
    command = [MOPE, "serve", "--listen", f"localhost:{server.port}"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert done.returncode == 2 and "--listen" in done.stderr
