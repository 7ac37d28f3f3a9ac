"""What the manual's commands connect to, on loopback: a real PostgreSQL, and a stand-in for the providers."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

# PostgreSQL refuses to run as root.
NOBODY = 65534


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def postgres_programs() -> Path | None:
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].parent if found else None


@dataclass
class Postgres:
    port: int
    # Holds the socket, on which the superuser `postgres` needs no password.
    folder: Path
    # Of the authority that signed the server's certificate for `localhost`.
    certificate: Path


@contextmanager
def postgres(programs: Path) -> Iterator[Postgres]:
    with tempfile.TemporaryDirectory() as name:
        user = NOBODY if os.geteuid() == 0 else None
        if user:
            os.chown(name, user, user)

        def run(program: str | Path, arguments: str, *more: str) -> None:
            command = [program, *arguments.split(), *more]
            subprocess.run(command, cwd=name, user=user, check=True, stdout=subprocess.DEVNULL)

        certify = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
        run("openssl", f"{certify} -subj /CN=authority -keyout ca.key -out ca.pem")
        run(programs / "initdb", "-D data -U postgres --no-sync --auth-local=trust --auth-host=scram-sha-256")
        run(
            "openssl",
            f"{certify} -subj /CN=localhost -CA ca.pem -CAkey ca.key -keyout data/server.key -out data/server.crt",
            *("-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:FALSE"),
        )
        port = free_port()
        settings = f"-p {port} -k {name} -c ssl=on -c fsync=off"
        run(programs / "pg_ctl", "start --wait -D data -l log -o", settings)
        try:
            yield Postgres(port, Path(name), Path(name, "ca.pem"))
        finally:
            run(programs / "pg_ctl", "stop -D data -m immediate")


def _reply(path: str, request: dict[str, Any]) -> dict[str, Any]:
    if path.endswith("/embeddings"):
        return {"data": [{"embedding": [len(text), 1]} for text in request["input"]]}
    # One answer that suits consolidation, an evaluation's reader and its judge.
    text = json.dumps({"claims": [], "answers": ["unknown"], "calls": [], "meets": True})
    if path.endswith("/messages"):
        return {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}
    return {"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}


class _Provider(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps(_reply(self.path, request)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def provider() -> Iterator[str]:
    """The address of a server with OpenAI's routes for chat and embeddings, and Anthropic's for messages."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Provider) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
