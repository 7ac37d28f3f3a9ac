"""What the first pass by sign bits loses against an exact scan, on real vectors. Needs numpy.

The pass is simulated, after crates/sagwan-core/src/index/embeddings.rs, on the pooled vectors of many stores.
"""

import random
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ...recall.cases import Entry
from ...recall.public import NEW_YEAR, beam, locomo
from .. import tables
from ..bench import MODEL, Bench
from ..report import row

# As in the index: the passages that a recall with the default budget wants, and those kept for each.
WANTED = 200
OVERSAMPLING = 24
LARGE = 1_000_000
LAYOUT = np.dtype([("scale", "<f4"), ("values", "i1", tables.DIMENSIONS)])


def run(bench: Bench) -> Iterator[str]:
    if bench.stores is None:
        raise SystemExit("This part needs --stores, a folder that benchmarks.recall has filled.")
    data = bench.public_data()
    questions = sorted(
        {ask.text for cases in (beam, locomo) for case in cases(data) for ask in case.requests}
    )
    asked = random.Random(0).sample(questions, bench.scaled(500))
    # Stored with no speaker, a question gets the vector that it has as a request.
    store = bench.store("requests", MODEL)
    store.load(bench.history_file(Entry(question, NEW_YEAR, "") for question in asked))
    key = tables.model_key(store.folder)
    probes = _unpack(tables.vectors(store.folder, key))
    folders = (file.parent for file in bench.stores.rglob("ledger.db"))
    pool = _unpack(sorted({vector for folder in folders for vector in tables.vectors(folder, key)}))
    if len(pool) < WANTED * OVERSAMPLING:
        raise SystemExit(f"{bench.stores} holds only {len(pool)} vectors of {MODEL}.")

    by_similarity = np.argsort(-(probes @ pool.T), axis=1)
    agreement = _signs(probes) @ _signs(pool).T
    place = np.argsort(np.argsort(-agreement, axis=1, kind="stable"), axis=1)
    place_of_nearest = np.take_along_axis(place, by_similarity[:, :WANTED], axis=1)

    yield f"\n{len(probes)} requests, {len(pool):,} distinct passages. The share of the nearest that the pass keeps:\n"
    yield row("Kept", "Nearest 1", "Nearest 10", "All that are wanted")
    yield "|---|---|---|---|"
    for label, wanted in (
        ("as it runs here", WANTED),
        (f"the share that it keeps of {LARGE:,}", WANTED * len(pool) / LARGE),
    ):
        kept = place_of_nearest < wanted * OVERSAMPLING
        depths = 1, 10, max(1, round(wanted))
        shares = [f"{kept[:, :depth].mean():.3f}" for depth in depths]
        yield row(f"{wanted * OVERSAMPLING:,.0f}: {label}", *shares[:2], f"{shares[2]} of {depths[2]}")


def _unpack(vectors: Sequence[bytes]) -> NDArray[np.float32]:
    packed = np.frombuffer(b"".join(vectors), LAYOUT)
    return np.asarray(packed["values"] * packed["scale"][:, None], dtype=np.float32)


def _signs(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """As 1 and -1, whose dot product falls as the Hamming distance grows."""
    return np.where(vectors > 0, 1, -1).astype(np.float32)
