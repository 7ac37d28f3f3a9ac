"""Recall by meaning in a million entries. Their vectors are synthetic; the requests' come from the model."""

import random
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing

from .. import text
from ..bench import KEYWORDS, MODEL, Bench, Store, compare_disk, compare_recall, prepare_model
from ..report import Target, amounts, heading
from ..tables import DIMENSIONS, connect, model_key

# Makes a unit vector of uniformly random signed bytes, whose root mean square is 74.
SCALE = struct.pack("<f", 1 / (74 * DIMENSIONS**0.5))


def run(bench: Bench) -> Iterator[str]:
    key = model_key(prepare_model(bench).folder)
    sizes = bench.scaled(6_000), bench.scaled(1_000_000)
    requests = text.requests(bench.scaled(200))
    stores = [bench.store(f"{size}", MODEL) for size in sizes]
    for store, size in zip(stores, sizes, strict=True):
        store.under(KEYWORDS).load(bench.history_file(text.history(size)))
        with closing(connect(store.folder)) as tables:
            _invent_vectors(tables, key)
        # The first recall lays the vectors out in the cache.
        store.batch(requests[:1]).run()
        _check_vectors_were_taken(store, size)
    yield heading(f"{sizes[0]:,} entries, synthetic vectors", f"{sizes[1]:,}")
    yield from compare_recall(stores, requests, warm=Target(10))
    first, second = (store.recall_peak(requests) / size for store, size in zip(stores, sizes, strict=True))
    yield amounts("That memory for each entry, bytes", first, second)
    yield compare_disk(stores, sizes)


def _invent_vectors(tables: sqlite3.Connection, key: str) -> None:
    """One for each entry, since a generated entry is one passage."""
    chance = random.Random(0)
    with tables:
        (last,) = tables.execute("SELECT max(content) FROM contents").fetchone()
        (entries,) = tables.execute("SELECT entries FROM spaces").fetchone()
        vectors = ((last + seq, SCALE + chance.randbytes(DIMENSIONS)) for seq in range(1, entries + 1))
        tables.executemany("INSERT INTO contents (content, bytes) VALUES (?, ?)", vectors)
        tables.execute("INSERT INTO vectors SELECT space, seq, ?, ? + seq FROM records", (key, last))


def _check_vectors_were_taken(store: Store, entries: int) -> None:
    """A block's vectors get a file only when none of them is missing."""
    cached = sum(file.stat().st_size for file in (store.folder / "cache").rglob("*vectors-*"))
    with closing(connect(store.folder)) as tables:
        (stored,) = tables.execute("SELECT count(*) FROM vectors").fetchone()
    if stored != entries or cached < entries * DIMENSIONS:
        raise RuntimeError("Sagwan did not take the synthetic vectors: has their layout changed?")
