"""Recall by meaning in a million entries. Their vectors are synthetic; the requests' come from the model."""

from collections.abc import Iterator
from contextlib import closing

from .. import text
from ..bench import KEYWORDS, MODEL, Bench, Store, compare_disk, compare_recall, prepare_model
from ..report import Target, amounts, heading
from ..tables import DIMENSIONS, connect, invent_vectors, model_key


def run(bench: Bench) -> Iterator[str]:
    key = model_key(prepare_model(bench).folder)
    sizes = bench.scaled(6_000), bench.scaled(1_000_000)
    requests = text.requests(bench.scaled(200))
    stores = [bench.store(f"{size}", MODEL) for size in sizes]
    for store, size in zip(stores, sizes, strict=True):
        store.under(KEYWORDS).load(bench.history_file(text.history(size)))
        invent_vectors(store.folder, key)
        # The first recall lays the vectors out in the cache.
        store.batch(requests[:1]).run()
        _check_vectors_were_taken(store, size)
    yield heading(f"{sizes[0]:,} entries, synthetic vectors", f"{sizes[1]:,}")
    yield from compare_recall(stores, requests, warm=Target(10))
    first, second = (store.recall_peak(requests) / size for store, size in zip(stores, sizes, strict=True))
    yield amounts("That memory for each entry, bytes", first, second)
    yield compare_disk(stores, sizes)


def _check_vectors_were_taken(store: Store, entries: int) -> None:
    """A block's vectors get a file only when none of them is missing."""
    cached = sum(file.stat().st_size for file in (store.folder / "cache").rglob("*vectors-*"))
    with closing(connect(store.folder)) as tables:
        (stored,) = tables.execute("SELECT count(*) FROM vectors").fetchone()
    if stored != entries or cached < entries * DIMENSIONS:
        raise RuntimeError("Sagwan did not take the synthetic vectors: has their layout changed?")
