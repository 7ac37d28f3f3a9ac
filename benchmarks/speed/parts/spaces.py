"""Through `serve`, with keywords alone: recall among 100,000 spaces, and the bound on the server's memory."""

import os
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle

from .. import text
from ..bench import KEYWORDS, Bench
from ..cost import MB, Cost, clocks, in_turns, memory
from ..report import Target, heading, megabytes, number, row, times
from ..server import Server, serving
from ..tables import clone_space

CACHE_MB = 32
SMALL_SPACE = 10


def run(bench: Bench) -> Iterator[str]:
    large = [f"large-{at}" for at in range(bench.scaled(100) - 1)]
    copies = bench.scaled(100_000) - len(large) - 1
    few, many = bench.store("few", KEYWORDS), bench.store("many", KEYWORDS)
    for seed, name in enumerate(large):
        few.load(bench.history_file(text.history(1_000, seed)), name)
    few.load(bench.history_file(text.history(SMALL_SPACE)), "small")
    shutil.copytree(few.folder, many.folder)
    clone_space(many.folder, "small", copies)

    requests = text.requests(100)
    with serving(few) as first, serving(many) as second:
        yield heading(f"{len(large) + 1:,} spaces", f"{len(large) + 1 + copies:,}")
        cold = in_turns([partial(_recalls, server, large, requests) for server in (first, second)], rounds=1)
        yield times("First recall in a space", cold[0], cold[1], Target(2))
        again = large[:1] * len(requests)
        warm = in_turns([partial(_recalls, server, again, requests) for server in (first, second)], rounds=5)
        yield times("Warm recall", warm[0], warm[1], Target(2))

    small = [f"small-{at}" for at in range(copies // 10)]
    third = len(small) // 3
    steps = [large[:1], large, small[:third], small[third : 2 * third], small[2 * third :], large]
    with serving(many, "--cache-mb", str(CACHE_MB)) as server:
        yield ""
        yield row(
            f"Spaces touched, `--cache-mb {CACHE_MB}`",
            "Resident, MB",
            "Of it not mapped files",
            "Peak",
            "Open files",
        )
        yield "|---|---|---|---|---|"
        touched: set[str] = set()
        peaks = []
        for names in steps:
            _recalls(server, names, requests)
            touched.update(names)
            peaks.append(memory(server.pid, "VmHWM"))
            sizes = (number(memory(server.pid, field) / MB) for field in ("VmRSS", "RssAnon", "VmHWM"))
            yield row(f"{len(touched):,}", *sizes, len(os.listdir(f"/proc/{server.pid}/fd")))
    yield heading("The bound", "Measured", corner="")
    yield megabytes("Growth since the first space", CACHE_MB << 20, peaks[-1] - peaks[0], Target(1))


def _recalls(server: Server, spaces: Sequence[str], requests: Sequence[str]) -> Cost:
    """The mean of one recall in each space: the server's CPU time, and the client's wait."""
    client = server.client()
    started = clocks(server.pid)
    found = sum(
        bool(client.post(space, "recall", request=request)["entries"])
        for space, request in zip(spaces, cycle(requests))
    )
    cost = (clocks(server.pid) - started) / len(spaces)
    client.connection.close()
    if found < len(spaces) / 2:
        raise RuntimeError(f"only {found} of {len(spaces)} recalls found anything")
    return cost
