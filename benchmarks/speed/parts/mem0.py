"""All of LoCoMo in one space, beside Mem0 with the same embedding model and no LLM."""

import json
import os
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...recall.public import locomo
from ..bench import FRESH_ROUNDS, MODEL, WARM_ROUNDS, Bench, prepare_model, request_file
from ..cost import Command, Cost, disk, in_turns, median
from ..report import Target, heading, megabytes, times

MEM0_FRESH_ROUNDS = 3


def run(bench: Bench) -> Iterator[str]:
    cases = list(locomo(bench.public_data()))
    history = [
        replace(entry, session=f"{case.name}/{entry.session}") for case in cases for entry in case.history
    ]
    history = history[: bench.scaled(len(history))]
    questions = [request.text for case in cases for request in case.requests]
    requests = random.Random(0).sample(questions, bench.scaled(100))
    prepare_model(bench)
    store, folder = bench.store("sagwan", MODEL), bench.scratch / "mem0"

    def mem0(verb: str, file: Path, **env: str) -> Command:
        peer = [bench.mem0_python, "-m", "benchmarks.speed.mem0_peer"]
        return Command([*peer, str(folder), verb, str(file)], os.environ | env)

    def search(requests: Sequence[str]) -> Command:
        # The import has fetched the model, and asking the hub about it again would count against Mem0.
        return mem0("search", request_file(bench.scratch, requests), HF_HUB_OFFLINE="1")

    file = bench.history_file(history)
    ours = store.load(file)
    their_import, _, their_import_peak = mem0("import", file).run_for_peak()
    yield heading(f"Sagwan, {ours.entries:,} turns", "Mem0")
    yield times("Import", ours.cost, their_import, Target(5, at_least=True))

    def their_warm_recall() -> Cost:
        return Cost(**json.loads(search(requests).run()[1]))

    warm, their_warm = in_turns([partial(store.warm_recall, requests), their_warm_recall], WARM_ROUNDS)
    yield times("Warm recall", warm, their_warm, Target(20, at_least=True))
    fresh = median(store.command("recall", request).cost() for request in requests[:FRESH_ROUNDS])
    their_fresh = median(search([request]).cost() for request in requests[:MEM0_FRESH_ROUNDS])
    yield times("Fresh process to its answer", fresh, their_fresh, Target(40, at_least=True))

    their_peak = search(requests).run_for_peak()[2]
    a_third = Target(3, at_least=True)
    yield megabytes("Peak memory of the import", ours.peak, their_import_peak, a_third)
    yield megabytes("Peak memory of the recalls", store.recall_peak(requests), their_peak, a_third)
    yield megabytes("Disk", disk(store.folder), disk(folder))
