"""The binary under test, and the stores that it is timed on."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..recall.cases import Entry
from .cost import Command, Cost, disk, in_turns
from .report import Target, amounts, megabytes, times
from .text import history

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
KEYWORDS = "none"
FRESH_ROUNDS = 21
WARM_ROUNDS = 3


@dataclass(frozen=True)
class Bench:
    binary: Path
    scratch: Path
    scale: float
    data: Path | None
    stores: Path | None
    mem0_python: str

    def scaled(self, count: int) -> int:
        return max(2, round(count * self.scale))

    def store(self, name: str, model: str) -> "Store":
        return Store(self.binary, self.scratch / name, model)

    def history_file(self, entries: Iterable[Entry]) -> Path:
        """Writes over the one before."""
        path = self.scratch / "history.jsonl"
        with path.open("w") as file:
            file.writelines(json.dumps(entry.record()) + "\n" for entry in entries)
        return path

    def public_data(self) -> Path:
        if self.data is None:
            raise SystemExit(
                "This part needs --data, the folder of public sets that benchmarks.recall reads."
            )
        return self.data


@dataclass(frozen=True)
class Imported:
    entries: int
    cost: Cost
    peak: int


@dataclass(frozen=True)
class Store:
    binary: Path
    folder: Path
    model: str
    url: str | None = None
    """A PostgreSQL database. The folder then holds only the caches."""

    def under(self, model: str) -> "Store":
        return replace(self, model=model)

    def command(self, *arguments: str | Path) -> Command:
        env = {name: value for name, value in os.environ.items() if not name.startswith(("SAGWAN_", "PG"))}
        env |= {name: value for name, value in os.environ.items() if name == "SAGWAN_MODEL_DIR"}
        env |= {"SAGWAN_STORE": self.url or str(self.folder), "SAGWAN_MODEL": self.model, "TZ": "UTC"}
        if self.url:
            env["SAGWAN_CACHE_DIR"] = str(self.folder)
        return Command([self.binary, "--json", *arguments], env)

    def load(self, file: Path, space: str = "default") -> Imported:
        cost, output, peak = self.command("import", file, "--space", space).run_for_peak()
        return Imported(json.loads(output)["added"], cost, peak)

    def batch(self, requests: Sequence[str]) -> Command:
        return self.command("recall", "--batch", request_file(self.folder.parent, requests))

    def warm_recall(self, requests: Sequence[str]) -> Cost:
        """The mean of a batch, less a batch of its first request alone, which pays for the start."""
        start = self.batch(requests[:1]).cost()
        cost, output = self.batch(requests).run()
        answered = sum(bool(json.loads(line)["entries"]) for line in output.splitlines())
        if answered < len(requests) / 2:
            raise RuntimeError(f"only {answered} of {len(requests)} requests found anything in {self.folder}")
        return (cost - start) / (len(requests) - 1)

    def recall_peak(self, requests: Sequence[str]) -> int:
        return self.batch(requests).run_for_peak()[2]

    def one_by_one(self, verb: str, texts: Iterable[str]) -> Callable[[], Cost]:
        """Each call starts a process on the next text."""
        return partial(next, (self.command(verb, text).cost() for text in texts))


def request_file(folder: Path, requests: Sequence[str]) -> Path:
    file = folder / f"requests-{len(requests)}.jsonl"
    file.write_text("".join(json.dumps({"request": request}) + "\n" for request in requests))
    return file


def prepare_model(bench: Bench) -> Store:
    """A store of one entry. Importing it downloads and prepares the model, so that no timing does."""
    store = bench.store("one-entry", MODEL)
    store.load(bench.history_file(history(1)))
    return store


def compare_recall(
    stores: Sequence[Store], requests: Sequence[str], warm: Target | None = None, fresh: Target | None = None
) -> list[str]:
    """The rows for recall in two stores."""
    warm_costs = in_turns([partial(store.warm_recall, requests) for store in stores], WARM_ROUNDS)
    rounds = min(FRESH_ROUNDS, len(requests))
    fresh_costs = in_turns([store.one_by_one("recall", requests) for store in stores], rounds)
    first, second = (store.recall_peak(requests) for store in stores)
    return [
        times("Warm recall", warm_costs[0], warm_costs[1], warm),
        times("Fresh process to its answer", fresh_costs[0], fresh_costs[1], fresh),
        megabytes("Peak memory of the recalls", first, second),
    ]


def compare_imports(first: Imported, second: Imported, target: Target | None = None) -> list[str]:
    return [
        times("Import", first.cost, second.cost, target),
        amounts("Entries a CPU second", first.entries / first.cost.cpu, second.entries / second.cost.cpu),
        megabytes("Peak memory of the import", first.peak, second.peak),
    ]


def compare_disk(stores: Sequence[Store], entries: Sequence[int]) -> str:
    first, second = (disk(store.folder) / count for store, count in zip(stores, entries, strict=True))
    return amounts("Disk for each entry, bytes", first, second)
