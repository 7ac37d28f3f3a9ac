"""Fits the weights of recall's signals to the tune halves, and rewrites weights.txt.

  python3 -m benchmarks.recall.fit --bin target/release/sagwan --data DIR --keep DIR

Signals are read back from `recall --explain`, so the binary must be built from the file as it stands. A weight keeps
its sign. Some signals depend on a first ranking, so after a large change build and fit a second time.
"""

import argparse
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cases import Request
from .catalogue import SETS
from .loss import Example, Loss
from .measure import witnesses
from .systems import Sagwan

WEIGHTS = Path(__file__).parents[2] / "crates/sagwan-core/src/recall/weights.txt"
# What each set counts for. The project's own are small, and their filler is more repetitive than real talk.
SHARES = {
    "locomo": 1.4,
    "beam": 1.4,
    "prefeval": 0.5,
    "korquad": 0.8,
    "implied": 0.08,
    "updates": 0.08,
    "korean": 0.15,
    "chats": 0.15,
    "coding": 0.1,
    "dates": 0.4,
}
# No set has enough of what these look at.
CHOSEN = ("said-then", "speaks-of-then", "only-a-date", "scope", "reranker", "their-report")
MISSED = 170
# The columns of weights.txt.
KEYWORDS, VECTORS, NON_LATIN = range(3)
LEAST = 0.01
PENALTY = 4e-4
STEPS = 250


@dataclass(frozen=True)
class Table:
    """weights.txt."""

    comments: list[str]
    names: list[str]
    weights: NDArray[np.float64]

    @staticmethod
    def read(path: Path) -> "Table":
        lines = path.read_text().splitlines()
        rows = [line.split() for line in lines if not line.startswith("#")]
        weights = np.array([row[1:] for row in rows], dtype=float)
        return Table([line for line in lines if line.startswith("#")], [row[0] for row in rows], weights)

    def write(self, path: Path) -> None:
        rows = (
            f"{name:20}" + "".join(f"{weight:8.2f}" for weight in weights)
            for name, weights in zip(self.names, self.weights, strict=True)
        )
        path.write_text("".join(f"{line}\n" for line in (*self.comments, *rows)))


def _is_non_latin(text: str) -> bool:
    """As recall decides it."""
    letters = re.findall(r"[^\W\d_]", text)
    latin = sum(letter < "\u0250" for letter in letters)
    return 4 * (len(letters) - latin) > latin


def _example(table: Table, request: Request, weighed: list[dict[str, Any]], column: int) -> Example:
    parts = np.array([[row["signals"].get(name, 0) for name in table.names] for row in weighed])
    weights = table.weights[:, column]
    return Example(
        signals=np.divide(parts, weights, out=np.zeros(parts.shape), where=weights != 0),
        column=column,
        entries=[row["id"] for row in weighed],
        chars=np.array([len(row["text"]) for row in weighed]),
        gold=np.array(witnesses([row["text"] for row in weighed], request.gold)),
    )


def _examples(sagwan: Sagwan, table: Table, data: Path, name: str) -> Iterator[Example]:
    flags = ["--explain", "--missed", str(MISSED), "--without", "chains,updates,implied,thrift"]
    for case in SETS[name].cases(data, "tune"):
        for request, reply in zip(case.requests, sagwan.replies(case, SETS[name].budget, flags), strict=True):
            column = KEYWORDS if sagwan.keywords_alone else VECTORS + _is_non_latin(request.text)
            if reply["explanation"]:
                yield _example(table, request, reply["explanation"], column)


def _minimise(loss: Loss, table: Table) -> NDArray[np.float64]:
    """Adam, on weights that keep their signs. The third column is drawn to the second, which has more data."""
    weights, sign = table.weights.copy(), np.sign(table.weights)
    free = (sign != 0) & loss.columns & ~np.isin(table.names, CHOSEN)[:, None]
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, STEPS + 1):
        anchor = np.zeros_like(weights)
        anchor[:, NON_LATIN] = weights[:, VECTORS]
        gradient = loss.gradient(weights) + 2 * PENALTY * (weights - anchor) * (1, 1, 4)
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        direction = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-9)
        moved = weights - 0.1 * (1 - step / STEPS) * direction
        weights = np.where(free, sign * np.maximum(sign * moved, LEAST), weights)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--bin", required=True, help="the sagwan binary")
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="folder of the public sets")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the stores here, and reuse them")
    options = parser.parse_args()
    table = Table.read(WEIGHTS)
    with TemporaryDirectory() as scratch:
        for keywords_alone in (False, True):
            sagwan = Sagwan(options.bin, options.keep or Path(scratch), keywords_alone)
            sets = [
                (list(_examples(sagwan, table, options.data, name)), share, SETS[name].budget)
                for name, share in SHARES.items()
            ]
            table.weights[:] = _minimise(Loss(sets), table)
    table.write(WEIGHTS)


if __name__ == "__main__":
    main()
