"""The bound on a server's memory, under clients that write and recall at once in far more than fits in it."""

import random
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from .. import text
from ..bench import KEYWORDS, MODEL, Bench, prepare_model
from ..cost import MB, memory
from ..report import Target, number, row
from ..server import Server, serving
from ..tables import clone_space, invent_vectors, model_key

CLIENTS = 16
WRITTEN_SHARE = 0.2


def run(bench: Bench) -> Iterator[str]:
    key, store = model_key(prepare_model(bench).folder), bench.store("start", KEYWORDS)
    spaces: list[str] = []
    for name, entries, copies in ("large", 1_000, bench.scaled(400)), ("small", 10, bench.scaled(1_200)):
        store.load(bench.history_file(text.history(entries)), name)
        clone_space(store.folder, name, copies)
        spaces += (f"{name}-{at}" for at in range(copies))
    invent_vectors(store.folder, key)
    store.under(MODEL).command("reindex", "--all-spaces").run()
    random.Random(0).shuffle(spaces)

    yield ""
    yield row(f"{CLIENTS} clients, {len(spaces):,} spaces", "The bound, MB", "Growth", "Ratio", "Target")
    yield "|---|---|---|---|---|"
    for model, label in (KEYWORDS, "Keywords alone"), (MODEL, "With the model"):
        for mebibytes in 32, 128:
            copy = replace(store, folder=bench.scratch / "copy", model=model)
            shutil.copytree(store.folder, copy.folder)
            with serving(copy, "--cache-mb", str(mebibytes)) as server:
                bound, grown = mebibytes << 20, growth(server, spaces)
            shutil.rmtree(copy.folder)
            sizes = number(bound / MB), number(grown / MB), number(grown / bound)
            yield row(f"{label}, `--cache-mb {mebibytes}`", *sizes, Target(1).verdict(grown / bound))


def growth(server: Server, spaces: Sequence[str]) -> int:
    """How far the peak of resident memory rises after a first write and recall, which load the program and model."""
    _visit(server, ["large"], written_share=1)
    start = memory(server.pid, "VmHWM")
    with ThreadPoolExecutor(CLIENTS) as threads:
        list(threads.map(partial(_visit, server), (spaces[at::CLIENTS] for at in range(CLIENTS))))
    return memory(server.pid, "VmHWM") - start


def _visit(server: Server, spaces: Sequence[str], written_share: float = WRITTEN_SHARE) -> None:
    client, chance, requests = server.client(), random.Random(str(spaces)), text.requests(100)
    for space in spaces:
        if chance.random() < written_share:
            client.post(space, "entries", text=text.sentence(chance))
        client.post(space, "recall", request=chance.choice(requests))
    client.connection.close()
