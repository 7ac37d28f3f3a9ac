"""What a piece of work costs in CPU time, wall time and memory. Linux only."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile

MB = 1e6


@dataclass(frozen=True)
class Cost:
    """Seconds. CPU time counts user and system time on every thread."""

    cpu: float
    wall: float

    def __sub__(self, other: "Cost") -> "Cost":
        return Cost(self.cpu - other.cpu, self.wall - other.wall)

    def __truediv__(self, count: int) -> "Cost":
        return Cost(self.cpu / count, self.wall / count)


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str | Path]
    env: Mapping[str, str]
    stdin: bytes = b""
    status: int = 0
    """The exit status that it must end with."""

    def run(self) -> tuple[Cost, bytes]:
        """The cost from start to exit, and what it printed. A failure raises, since it would look fast."""
        with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
            given.write(self.stdin)
            given.seek(0)
            started = time.perf_counter()
            process = subprocess.Popen(
                self.arguments, env=self.env, stdin=given, stdout=output, stderr=errors
            )
            _, status, usage = os.wait4(process.pid, 0)
            cost = Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode != self.status:
                errors.seek(0)
                raise RuntimeError(
                    f"{self.arguments} ended with {process.returncode}: {errors.read().decode()}"
                )
            output.seek(0)
            return cost, output.read()

    def cost(self) -> Cost:
        return self.run()[0]

    def run_for_peak(self) -> tuple[Cost, bytes, int]:
        """Also the most bytes resident, mapped files included."""
        # A child's peak starts at its parent's, so a small program stands between it and Python.
        with NamedTemporaryFile() as peak:
            cost, output = replace(self, arguments=["time", "-qf%M", "-o", peak.name, *self.arguments]).run()
            return cost, output, int(peak.read()) * 1024


def median(costs: Iterable[Cost]) -> Cost:
    cpu, wall = zip(*((cost.cpu, cost.wall) for cost in costs), strict=True)
    return Cost(statistics.median(cpu), statistics.median(wall))


def in_turns(runs: Sequence[Callable[[], Cost]], rounds: int) -> list[Cost]:
    """The median of each. They take turns, so that a change in the machine's load falls on all of them."""
    costs = [[run() for run in runs] for _ in range(rounds)]
    return [median(column) for column in zip(*costs, strict=True)]


def clocks(pid: int) -> Cost:
    """The CPU clock of a running process, and the wall clock. Only differences mean anything."""
    # Linux numbers the CPU clock of another process in this way.
    return Cost(time.clock_gettime((~pid << 3) | 2), time.perf_counter())


def memory(pid: int, field: str) -> int:
    """Bytes, by a field of /proc/PID/status."""
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) * 1024


def disk(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
