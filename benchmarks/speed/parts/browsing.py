"""Through `serve`, on both stores: the overview and the ledger of a huge space, and the search for a space."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from .. import text
from ..bench import KEYWORDS, Bench, Store
from ..cost import Cost, clocks, in_turns
from ..postgres import database, execute
from ..report import heading, times
from ..server import Server, serving
from ..tables import clone_space

ROUNDS = 5
RARE = "heronry"
LEDGER = "/api/spaces/{space}/entries?newest_first=true&"
# Each with whether it finds anything.
VIEWS = {
    "Overview": ("/api/spaces/{space}/stats", True),
    "First page of the ledger": (LEDGER + "limit=50", True),
    "A common word": (LEDGER + "text=the", True),
    "A word in the oldest entry alone": (LEDGER + f"text={RARE}", True),
    "A word in no entry": (LEDGER + "text=qzq", False),
    "A session that does not exist": (LEDGER + "session=none", False),
}
UNINDEXED = ("Overview", "A word in no entry")
CLONES = """
INSERT INTO sagwan_spaces SELECT decode(md5(n::text), 'hex'), name, name, 1, 1, 0, 1, 0, 0
FROM generate_series(1, {count}) n, convert_to('one-' || n, 'UTF8') name"""


def run(bench: Bench) -> Iterator[str]:
    sizes, spaces = (bench.scaled(6_000), bench.scaled(1_000_000)), bench.scaled(100_000)
    folder = bench.store("folder", KEYWORDS)
    for size in sizes:
        folder.command("add", f"A {RARE}", "--space", str(size), "--at", "2000-01-01").run()
        folder.load(bench.history_file(text.history(size - 1)), str(size))
    with database() as url:
        shared = replace(bench.store("shared", KEYWORDS), url=url)
        folder.command("copy", url).run()
        shared.command("reindex", "--all-spaces").run()
        execute(url, CLONES.format(count=spaces))
        execute(url, "VACUUM ANALYZE")
        folder.load(bench.history_file(text.history(1)), "one")
        clone_space(folder.folder, "one", spaces)
        yield from _views("SQLite", folder, folder.folder / "cache", sizes)
        yield from _views("PostgreSQL", shared, shared.folder, sizes)
        with serving(folder) as first, serving(shared) as second:
            yield heading(f"{spaces:,} spaces, SQLite", "PostgreSQL")
            for name, search, finds in ("First page", "", True), ("A name that none has", "qzq", False):
                runs = [
                    partial(_get, server, f"/api/spaces?search={search}", finds) for server in (first, second)
                ]
                costs = in_turns(runs, ROUNDS)
                yield times(name, costs[0], costs[1])


def _views(engine: str, store: Store, cache: Path, sizes: Sequence[int]) -> Iterator[str]:
    with serving(store) as server:

        def compare(view: str, note: str = "") -> str:
            path, finds = VIEWS[view]
            costs = in_turns(
                [partial(_get, server, path.format(space=size), finds) for size in sizes], ROUNDS
            )
            return times(view + note, costs[0], costs[1])

        yield heading(f"{engine}, {sizes[0]:,} entries", f"{sizes[1]:,}")
        yield from map(compare, VIEWS)
        shutil.rmtree(cache)
        yield from (compare(view, ", with no index files") for view in UNINDEXED)


def _get(server: Server, path: str, finds: bool) -> Cost:
    """The server's CPU time, which leaves out a database's, and the client's wait."""
    client, started = server.client(), clocks(server.pid)
    answer = json.loads(client.call("GET", path))
    cost = clocks(server.pid) - started
    client.connection.close()
    if bool(answer.get("entries") or answer.get("spaces")) != finds:
        raise RuntimeError(f"{path} gave {answer}")
    return cost
