"""Runs the binary that SAGWAN_BIN names on a scratch store, for other products' own clients to drive."""

import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass

import pytest

# Mem0 reads these when it is imported: it would report usage, and create a folder in the home.
_MEM0_DIR = tempfile.TemporaryDirectory()
os.environ.update(MEM0_TELEMETRY="false", MEM0_DIR=_MEM0_DIR.name, NO_PROXY="127.0.0.1", no_proxy="127.0.0.1")


@dataclass
class Sagwan:
    binary: str
    env: dict[str, str]

    def json(self, *args):
        done = subprocess.run([self.binary, "--json", *args], env=self.env, capture_output=True, check=True)
        return json.loads(done.stdout)


@dataclass
class Server:
    url: str
    key: str


@pytest.fixture
def sagwan(tmp_path):
    binary = shutil.which(os.environ.get("SAGWAN_BIN", "target/debug/sagwan"))
    assert binary, "build the binary, and name it in SAGWAN_BIN"
    env = {
        "HOME": str(tmp_path),
        "TZ": "UTC",
        "SAGWAN_STORE": str(tmp_path / "store"),
        "SAGWAN_MODEL": "none",
    }
    return Sagwan(os.path.abspath(binary), env)


@pytest.fixture
def server(sagwan):
    command = [sagwan.binary, "serve", "--listen", "127.0.0.1:0", "--json"]
    with subprocess.Popen(command, env=sagwan.env, stdout=subprocess.PIPE) as process:
        try:
            started = json.loads(process.stdout.readline())
            yield Server(started["url"], started["key"])
            process.terminate()
            assert process.wait(timeout=40) == 0, "SIGTERM ends the server cleanly"
        finally:
            process.kill()
