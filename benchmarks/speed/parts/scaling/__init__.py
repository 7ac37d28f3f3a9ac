"""The jobs whose cost could grow faster than they do, each at a size and at ten times that size."""

import shutil
import statistics
from collections.abc import Iterator

from ...bench import KEYWORDS, Bench
from ...cost import MB, median
from ...report import Target, duration, number, row
from . import claims, history, inputs
from .axis import Axis, Sample

ROUNDS = 3
TENFOLD = Target(13)
AXES = (*history.AXES, *claims.AXES, *inputs.AXES)


def run(bench: Bench) -> Iterator[str]:
    yield ""
    yield row("Job", "Sizes", "CPU / wall", "At ten times", "Ratio", "Peak, MB", "Ratio", "Target")
    yield "|---" * 8 + "|"
    for axis in AXES:
        size = bench.scaled(axis.size) if axis.scales else axis.size
        small, large = _measure(bench, axis, size)
        times, peaks = (
            (large.cost.cpu / small.cost.cpu, large.cost.wall / small.cost.wall),
            large.peak / small.peak,
        )
        verdicts = [TENFOLD.verdict(*times, peaks)]
        if axis.most_seconds:
            verdicts.append("seconds " + Target(axis.most_seconds).verdict(large.cost.wall))
        if axis.most_mb:
            verdicts.append("MB " + Target(axis.most_mb).verdict(large.peak / MB))
        yield row(
            axis.name,
            f"{size:,} and {10 * size:,} {axis.unit}",
            duration(small.cost),
            duration(large.cost),
            " / ".join(map(number, times)),
            f"{number(small.peak / MB)} and {number(large.peak / MB)}",
            number(peaks),
            "; ".join(verdicts),
        )


def _measure(bench: Bench, axis: Axis, size: int) -> list[Sample]:
    """The medians at both sizes. They take turns, so that a change in the machine's load falls on both."""
    folders = [bench.scratch / name for name in ("small", "large")]
    jobs = []
    for folder, count in zip(folders, (size, 10 * size), strict=True):
        folder.mkdir()
        jobs.append(axis.prepare(bench.store(f"{folder.name}/store", KEYWORDS), count))
    rounds = [[job() for job in jobs] for _ in range(ROUNDS)]
    for folder in folders:
        shutil.rmtree(folder)
    return [
        Sample(median(one.cost for one in samples), statistics.median_low(one.peak for one in samples))
        for samples in zip(*rounds, strict=True)
    ]
