"""One way in which a job can grow, and the means of measuring a job."""

import json
import shutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from ...bench import Store
from ...cost import Command, Cost, clocks, memory
from ...server import Client, serving


@dataclass(frozen=True)
class Sample:
    cost: Cost
    peak: int
    """The most bytes resident."""


Job = Callable[[], Sample]


@dataclass(frozen=True)
class Axis:
    name: str
    size: int
    """The smaller of its two sizes."""
    unit: str
    prepare: Callable[[Store, int], Job]
    """Fills a new store for a size. Other files go beside the store's folder."""
    scales: bool = True
    """False if a smaller input would not pass the limit that it is to meet."""
    most_seconds: float | None = None
    most_mb: float | None = None
    """Further targets, for the larger size."""


def load(store: Store, records: Iterable[Mapping[str, object]]) -> None:
    path = store.folder.with_name("records.jsonl")
    with path.open("w") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    store.load(path)


def copy_of(store: Store) -> Store:
    """For a job that changes its store. It takes the place of the copy before."""
    copy = replace(store, folder=store.folder.with_name("copy"))
    shutil.rmtree(copy.folder, ignore_errors=True)
    shutil.copytree(store.folder, copy.folder)
    return copy


def of_process(command: Command, expected: str = "") -> Sample:
    """Its output must hold `expected`, since a wrong answer may be a quick one."""
    cost, output, peak = command.run_for_peak()
    _check(output, expected)
    return Sample(cost, peak)


def of_request(store: Store, request: Callable[[Client], bytes], expected: str) -> Sample:
    """The CPU time and the peak of a new server, and its client's wait."""
    with serving(store) as server:
        client = server.client()
        # The first request pays for opening the store.
        client.send("GET", "default", "stats")
        started = clocks(server.pid)
        answer = request(client)
        sample = Sample(clocks(server.pid) - started, memory(server.pid, "VmHWM"))
        client.connection.close()
    _check(answer, expected)
    return sample


def _check(output: bytes, expected: str) -> None:
    if expected.encode() not in output:
        raise RuntimeError(f"{expected!r} is not in the answer: {output[:500]!r}")
