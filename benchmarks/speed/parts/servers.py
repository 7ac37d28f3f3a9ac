"""One server against two on one PostgreSQL, under clients that write, recall and erase. Keywords alone."""

import json
import random
import statistics
import string
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from http.client import HTTPException
from typing import Any

from .. import text
from ..bench import KEYWORDS, Bench
from ..cost import clocks
from ..postgres import database
from ..report import amounts, heading, row
from ..server import Client, Refused, Server, serving

CLIENTS = 64
SPACES = 16
ERASED_SHARE = 0.2
ERROR, LOST, UNSEEN, RETURNED = FAULTS = (
    "Errors",
    "Confirmed writes lost",
    "Writes not in the next recall",
    "Erased entries returned",
)


@dataclass
class User:
    """Writes through either server, and looks for the result through the other."""

    space: str
    clients: list[Client]
    chance: random.Random
    waits: list[float] = field(default_factory=list)
    kept: set[str] = field(default_factory=set)
    erased: set[str] = field(default_factory=set)
    faults: Counter[str] = field(default_factory=Counter)
    errors: set[str] = field(default_factory=set)

    def work(self, until: float, requests: Sequence[str]) -> None:
        while time.perf_counter() < until:
            self.chance.shuffle(self.clients)
            try:
                self._turn(self.clients[0], self.clients[-1], self.chance.choice(requests))
            except (Refused, HTTPException, OSError) as error:
                self.faults[ERROR] += 1
                self.errors.add(str(error))
                self.hang_up()
        self.hang_up()

    def hang_up(self) -> None:
        for client in self.clients:
            client.connection.close()

    def _turn(self, one: Client, other: Client, request: str) -> None:
        word = "".join(self.chance.choices(string.ascii_lowercase, k=12))
        said = self._post(one, "entries", text=f"{text.sentence(self.chance)} It is called {word}.")["id"]
        self.kept.add(said)
        self.faults[UNSEEN] += word not in self._post(other, "recall", request=word)["context"]
        self._post(one, "recall", request=request)
        if self.chance.random() < ERASED_SHARE:
            self.kept.remove(said)
            self._post(one, "forget", ids=[said])
            self.erased.add(said)
            for client in (other, one):
                self.faults[RETURNED] += word in self._post(client, "recall", request=word)["context"]

    def _post(self, client: Client, route: str, **fields: object) -> Any:
        started = time.perf_counter()
        answer = client.post(self.space, route, **fields)
        self.waits.append(time.perf_counter() - started)
        return answer

    def audit(self) -> None:
        for client in self.clients:
            records = map(json.loads, client.send("GET", self.space, "export").splitlines())
            stored = {record["id"] for record in records}
            self.faults[LOST] += len(self.kept - stored)
            self.faults[RETURNED] += len(self.erased & stored)
        self.hang_up()


@dataclass(frozen=True)
class Outcome:
    figures: dict[str, float]
    faults: Counter[str]
    errors: set[str]


def run(bench: Bench) -> Iterator[str]:
    one, two = _under_load(bench, 1), _under_load(bench, 2)
    yield heading("One server", "Two servers", corner=f"{CLIENTS} clients")
    for name, value in one.figures.items():
        yield amounts(name, value, two.figures[name])
    for name in FAULTS:
        counts = one.faults[name], two.faults[name]
        yield row(name, *counts, "", f"0: {'MISSED' if any(counts) else 'met'}")
    yield from sorted(one.errors | two.errors)[:10]


def _under_load(bench: Bench, count: int) -> Outcome:
    with ExitStack() as running:
        url = running.enter_context(database())
        stores = [replace(bench.store(f"{at}-of-{count}", KEYWORDS), url=url) for at in range(count)]
        for seed in range(SPACES):
            stores[0].load(bench.history_file(text.history(bench.scaled(1_000), seed)), f"space-{seed}")
        return _drive([running.enter_context(serving(store)) for store in stores], bench.scaled(20))


def _drive(servers: Sequence[Server], seconds: int) -> Outcome:
    users = [
        User(f"space-{at % SPACES}", [server.client() for server in servers], random.Random(f"user-{at}"))
        for at in range(CLIENTS)
    ]
    requests = text.requests(1_000)
    cpu, started = sum(clocks(server.pid).cpu for server in servers), time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as threads:
        list(threads.map(lambda user: user.work(started + seconds, requests), users))
    cpu, wall = sum(clocks(server.pid).cpu for server in servers) - cpu, time.perf_counter() - started
    for user in users:
        user.audit()
    waits = [wait * 1000 for user in users for wait in user.waits]
    figures = {
        "Requests a second": len(waits) / wall,
        "Median wait, ms": statistics.median(waits),
        "p99 wait, ms": statistics.quantiles(waits, n=100)[-1],
        "Servers' CPU for each request, ms": cpu * 1000 / len(waits),
        "Confirmed writes": sum(len(user.kept) + len(user.erased) for user in users),
        "Erasures": sum(len(user.erased) for user in users),
    }
    faults = sum((user.faults for user in users), Counter[str]())
    return Outcome(figures, faults, {error for user in users for error in user.errors})
