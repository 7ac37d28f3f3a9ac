"""A year or so of chat, with keywords alone and with the model."""

from collections.abc import Iterator

from .. import text
from ..bench import KEYWORDS, MODEL, Bench, compare_disk, compare_imports, compare_recall, prepare_model
from ..report import heading


def run(bench: Bench) -> Iterator[str]:
    entries = bench.scaled(6_000)
    prepare_model(bench)
    file = bench.history_file(text.history(entries))
    stores = bench.store("keywords", KEYWORDS), bench.store("model", MODEL)
    yield heading(f"{entries:,} entries, keywords alone", "With the model")
    yield from compare_imports(stores[0].load(file), stores[1].load(file))
    yield from compare_recall(stores, text.requests(bench.scaled(200)))
    yield compare_disk(stores, (entries, entries))
