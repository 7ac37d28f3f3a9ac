"""A `sagwan serve` on loopback, and a client that keeps its connection."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any

from .bench import Store

TIMEOUT = 60


class Refused(Exception):
    """An answer that is not a success."""


@dataclass(frozen=True)
class Client:
    connection: HTTPConnection
    key: str

    def send(self, method: str, space: str, route: str, body: bytes | None = None) -> bytes:
        return self.call(method, f"/api/spaces/{space}/{route}", body)

    def call(self, method: str, path: str, body: bytes | None = None) -> bytes:
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
        self.connection.request(method, path, body, headers)
        response = self.connection.getresponse()
        answer = response.read()
        if response.status >= 300:
            raise Refused(f"{path}: {response.status} {answer.decode()}")
        return answer

    def post(self, space: str, route: str, **fields: object) -> Any:
        return json.loads(self.send("POST", space, route, json.dumps(fields).encode()))


@dataclass(frozen=True)
class Server:
    pid: int
    address: str
    key: str

    def client(self) -> Client:
        return Client(HTTPConnection(self.address, timeout=TIMEOUT), self.key)


@contextmanager
def serving(store: Store, *flags: str) -> Iterator[Server]:
    key = json.loads(store.command("keys", "create").run()[1])["key"]
    command = store.command("serve", "--listen", "127.0.0.1:0", *flags)
    with subprocess.Popen(
        command.arguments, env=command.env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        try:
            assert process.stdout
            yield Server(process.pid, json.loads(process.stdout.readline())["address"], key)
        finally:
            process.terminate()
