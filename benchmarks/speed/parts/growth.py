"""Keywords alone: ten times the entries, SQLite FTS5, and the prompt hook."""

import os
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from statistics import fmean

from ... import hook
from ...recall.systems import Fts5
from .. import text
from ..bench import (
    FRESH_ROUNDS,
    KEYWORDS,
    Bench,
    Imported,
    Store,
    compare_disk,
    compare_imports,
    compare_recall,
)
from ..cost import Cost, clocks, in_turns
from ..report import Target, heading, times

END_OF_TIME = "9999"
SMALL_IMPORTS = 10


def run(bench: Bench) -> Iterator[str]:
    yield from _tenfold(bench)
    yield from _beside_fts5(bench)
    yield from _hook(bench)


def _tenfold(bench: Bench) -> Iterator[str]:
    sizes = bench.scaled(50_000), bench.scaled(500_000)
    stores = [bench.store(f"{size}", KEYWORDS) for size in sizes]
    small, large = _imports(bench, stores, sizes)
    yield heading(f"{sizes[0]:,} entries", f"{sizes[1]:,}")
    yield from compare_imports(small, large, Target(13))
    yield from compare_recall(stores, text.requests(bench.scaled(200)), warm=Target(8), fresh=Target(4))
    yield compare_disk(stores, sizes)
    said = [entry.text for entry in text.history(FRESH_ROUNDS, seed=1)]
    first, second = in_turns([store.one_by_one("add", said) for store in stores], FRESH_ROUNDS)
    yield times("`add`", first, second, Target(1.5))


def _imports(bench: Bench, stores: Sequence[Store], sizes: Sequence[int]) -> tuple[Imported, Imported]:
    """The small import is over too soon to even out a machine's changes of pace, so it is the mean of many."""

    def load(store: Store, size: int) -> Imported:
        shutil.rmtree(store.folder, ignore_errors=True)
        return store.load(bench.history_file(text.history(size)))

    before = [load(stores[0], sizes[0]) for _ in range(SMALL_IMPORTS // 2)]
    large = load(stores[1], sizes[1])
    smalls = before + [load(stores[0], sizes[0]) for _ in range(SMALL_IMPORTS // 2)]
    mean = Cost(fmean(small.cost.cpu for small in smalls), fmean(small.cost.wall for small in smalls))
    return replace(smalls[0], cost=mean), large


def _beside_fts5(bench: Bench) -> Iterator[str]:
    history = list(text.history(bench.scaled(100_000)))
    requests = text.requests(bench.scaled(100))
    store = bench.store("beside-fts5", KEYWORDS)
    store.load(bench.history_file(history))
    with closing(Fts5.index(history)) as index:

        def fts5() -> Cost:
            started = clocks(os.getpid())
            for request in requests:
                Fts5.search(index, request, END_OF_TIME)
            return (clocks(os.getpid()) - started) / len(requests)

        theirs, ours = in_turns([fts5, partial(store.warm_recall, requests)], rounds=1)
    yield heading(f"FTS5 of SQLite {sqlite3.sqlite_version}, {len(history):,} entries", "Sagwan")
    yield times("Warm recall", theirs, ours, Target(1))


def _hook(bench: Bench) -> Iterator[str]:
    entries = bench.scaled(50_000)
    home = bench.scratch / "home"
    home.mkdir()
    costs = hook.measure(bench.binary, home, entries, FRESH_ROUNDS)
    yield heading(f"A fresh `recall`, {entries:,} entries", "The hook")
    yield times("A prompt", costs["recall"], costs["prompt"], Target(1.5))
