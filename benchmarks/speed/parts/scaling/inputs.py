"""Input that is past a limit, and must be refused before it is built in memory."""

import gzip
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ...bench import Store
from ...server import Client
from .axis import Axis, Job, of_process, of_request

REFUSED = 1


def _large_body(store: Store, kilobytes: int) -> Job:
    store.command("add", "A first entry.").run()
    body = b'{"text":"zeros","meta":[' + b"0," * (kilobytes * 500) + b"0]}"

    def post(client: Client) -> bytes:
        headers = {"Authorization": f"Bearer {client.key}", "Content-Type": "application/json"}
        # A server may answer and hang up before it has read all of the body.
        with suppress(BrokenPipeError, ConnectionResetError):
            client.connection.request("POST", "/api/spaces/default/entries", body, headers)
        return client.connection.getresponse().read()

    return lambda: of_request(store, post, "too_large")


def _long_line(arguments: tuple[str, ...], store: Store, megabytes: int) -> Job:
    """In `arguments`, {} stands for a file of one line."""
    store.command("add", "A first entry.").run()
    path = store.folder.with_name("line")
    with path.open("wb") as file:
        file.writelines(b"x" * 1_000_000 for _ in range(megabytes))
    command = store.command(*(argument.format(path) for argument in arguments))
    return lambda: of_process(replace(command, status=REFUSED))


def _gzip_of_short_lines(store: Store, mebibytes: int) -> Job:
    path = store.folder.with_name("lines.txt.gz")
    with gzip.open(path, "wb") as file:
        file.writelines(b"a\n" * (1 << 19) for _ in range(mebibytes))
    return lambda: of_process(replace(store.command("import", path), status=REFUSED))


AXES = (
    Axis("A body with a `meta` of zeros", 3_200, "kB", _large_body, scales=False, most_mb=400),
    Axis(
        "`erasures apply`", 50, "MB in a line", partial(_long_line, ("erasures", "apply", "{}")), most_mb=100
    ),
    Axis(
        "`recall --batch`", 50, "MB in a line", partial(_long_line, ("recall", "--batch", "{}")), most_mb=100
    ),
    Axis(
        "`--store @FILE`", 50, "MB in a line", partial(_long_line, ("--store", "@{}", "stats")), most_mb=100
    ),
    Axis("`import` of a gzip", 80, "MiB of short lines", _gzip_of_short_lines, scales=False),
)
