"""Prints the share of requests whose evidence is all in the recalled context.

examples:
  python3 -m benchmarks.recall --bin target/release/sagwan implied chains
  python3 -m benchmarks.recall --baseline --data DIR --half test locomo
  python3 -m benchmarks.recall plot --bin target/release/sagwan --data DIR --out coverage.svg

Arguments after `--` go to `sagwan recall`.
"""

import argparse
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from . import guesses, plot, report
from .cases import Case
from .catalogue import SETS
from .measure import Outcome, judge
from .systems import Fts5, Sagwan, System

PLOTTED = {"locomo": "LoCoMo", "beam": "BEAM", "prefeval": "PrefEval", "korquad": "KorQuAD"}
PLOTTED_BUDGETS = (500, 1000, 2000, 4000, 8000)


def _parser(plotting: bool) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python3 -m benchmarks.recall" + " plot" * plotting,
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--bin", required=plotting, help="the sagwan binary")
    parser.add_argument(
        "--data", type=Path, default=Path("data"), metavar="DIR", help="folder of the public sets"
    )
    parser.add_argument("--half", choices=("tune", "test"), help="default: both")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the stores here, and reuse them")
    if plotting:
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the SVG to write")
    else:
        parser.add_argument("--baseline", action="store_true", help="measure SQLite FTS5 instead")
        parser.add_argument(
            "--budget", type=int, metavar="N", help="characters of context; default: the set's own"
        )
        parser.add_argument(
            "--misses", action="store_true", help="print each missed request and what it lacked"
        )
        parser.add_argument(
            "--guesses",
            choices=("with", "without"),
            help="only the requests that have guesses, with or without them",
        )
        parser.add_argument(
            "--floor", type=float, default=0, metavar="SHARE", help="fail if a set's coverage is lower"
        )
        parser.add_argument("sets", nargs="+", choices=SETS, metavar="SET", help=", ".join(SETS))
    return parser


def _outcomes(system: System, cases: Iterable[Case], budget: int, flags: Sequence[str]) -> list[Outcome]:
    return [
        outcome
        for case in cases
        if case.requests
        for outcome in judge(case, system.recall(case, budget, flags), budget)
    ]


def _guessed(case: Case, keep: bool) -> Case:
    case = guesses.added(case)
    return (
        case if keep else replace(case, requests=[replace(request, guesses=()) for request in case.requests])
    )


def _score(system: System, options: argparse.Namespace, flags: Sequence[str]) -> None:
    for name in options.sets:
        chosen = SETS[name]
        budget = options.budget or chosen.budget
        cases = chosen.cases(options.data, options.half)
        if options.guesses:
            cases = (_guessed(case, options.guesses == "with") for case in cases)
        outcomes = _outcomes(system, cases, budget, [*chosen.flags, *flags])
        if not outcomes:
            print(f"{name} has no {options.half} half")
            continue
        if options.misses:
            for line in report.misses(outcomes):
                print(line)
        answerable = [outcome for outcome in outcomes if outcome.request.answerable]
        for line in report.silence(outcomes) if name == "silence" else report.coverage(answerable):
            print(f"{name:9} {budget:5} chars  {line}", flush=True)
        if fmean(outcome.covered for outcome in answerable) < options.floor:
            raise ValueError(f"the coverage of {name} is below {options.floor}")


def _plot(sagwan: System, options: argparse.Namespace, flags: Sequence[str]) -> None:
    systems: dict[str, System] = {"Sagwan": sagwan, "SQLite FTS5": Fts5()}
    panels: dict[str, dict[str, dict[int, float]]] = {}
    for name, title in PLOTTED.items():
        cases = list(SETS[name].cases(options.data, options.half))
        panels[title] = {
            label: {
                size: fmean(o.covered for o in _outcomes(system, cases, size, flags))
                for size in PLOTTED_BUDGETS
            }
            for label, system in systems.items()
        }
    options.out.write_text(plot.draw(panels), encoding="utf-8")


def main(arguments: list[str]) -> None:
    cut = arguments.index("--") if "--" in arguments else len(arguments)
    plotting = arguments[:1] == ["plot"]
    parser = _parser(plotting)
    options, flags = parser.parse_args(arguments[int(plotting) : cut]), arguments[cut + 1 :]
    baseline = not plotting and options.baseline
    if not baseline and not options.bin:
        parser.error("give --bin, or --baseline")
    with TemporaryDirectory() as scratch:
        system: System = Fts5() if baseline else Sagwan(options.bin, options.keep or Path(scratch))
        try:
            (_plot if plotting else _score)(system, options, flags)
        except FileNotFoundError as error:
            sys.exit(
                f"error: {error.filename} is not there; check the paths given as --bin, --data and --out"
            )
        except (subprocess.CalledProcessError, ValueError) as error:
            sys.exit(f"error: {error}")


if __name__ == "__main__":
    main(sys.argv[1:])
