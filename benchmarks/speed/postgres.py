"""A PostgreSQL of the benchmark's own, on loopback, with its default durability."""

import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NOBODY = 65534


def _programs() -> Path:
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if found is None:
        raise SystemExit("This part needs PostgreSQL's initdb, on PATH or under /usr/lib/postgresql.")
    return Path(found).resolve().parent


def execute(url: str, sql: str) -> None:
    subprocess.run([_programs() / "psql", "--no-psqlrc", "--quiet", "--command", sql, url], check=True)


@contextmanager
def database() -> Iterator[str]:
    """The URL of an empty database."""
    programs = _programs()
    # PostgreSQL refuses to run as root.
    user = NOBODY if os.getuid() == 0 else None
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:

        def run(program: str, *arguments: str) -> None:
            command = [str(programs / program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if user:
            os.chown(folder, user, user)
        run("initdb", "--auth=trust", "--username=bench", "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "--wait", "--log=log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}")
        try:
            yield f"postgres://bench@127.0.0.1:{port}/postgres?sslmode=disable"
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")
