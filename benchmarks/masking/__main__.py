"""Measures how many secrets masking misses, and how often it masks source code.

python3 -m benchmarks.masking target/release/sagwan [FOLDER_OF_PACKAGES ...] [--tuning]
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from .samples import samples
from .sources import sources

MARK = re.compile(r"\[masked:[\w-]+\]")
SECRETS_FOR_EACH_SURROUNDING = 40


def stored(program: str, texts: list[str]) -> list[str]:
    """The texts as a new store keeps them."""
    lines = "".join(json.dumps({"text": text, "key": str(n)}) + "\n" for n, text in enumerate(texts))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SAGWAN_")}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "texts.jsonl")
        file.write_text(lines)
        environment |= {"SAGWAN_STORE": str(Path(folder, "store")), "SAGWAN_MODEL": "none"}
        subprocess.run([program, "import", file], env=environment, check=True, stdout=subprocess.DEVNULL)
        export = subprocess.check_output([program, "export"], env=environment)
    records = map(json.loads, export.splitlines())
    by_key = {record["key"]: record["text"] for record in records if record["type"] == "entry"}
    return [by_key[str(n)] for n in range(len(texts))]


def report_misses(program: str, seed: int, tuning: bool) -> None:
    cases = list(samples(seed, not tuning, SECRETS_FOR_EACH_SURROUNDING))
    texts = stored(program, [case.text for case in cases])
    missed = [case for case, text in zip(cases, texts, strict=True) if case.is_missed(text)]
    print("| Secrets | Surroundings | Missed |\n|---|---|---|")
    for kind in [*dict.fromkeys(case.kind for case in cases), "all"]:
        total, misses = (sum(kind in (case.kind, "all") for case in some) for some in (cases, missed))
        surroundings = total // SECRETS_FOR_EACH_SURROUNDING
        print(f"| {kind} | {surroundings} | {misses} of {total} ({misses / total:.1%}) |")
    if tuning:
        examples = {case.surrounding: case.text for case in missed}
        for surrounding, count in Counter(case.surrounding for case in missed).most_common():
            print(f"{count:3} {examples[surrounding]!r:.150}")


def report_false_alarms(program: str, folders: list[Path], most_bytes: int, tuning: bool) -> None:
    print("\n| Source code | Files | Lines | Masked | In 100,000 lines |\n|---|---|---|---|---|")
    for folder in folders:
        texts = list(sources(folder, not tuning, most_bytes))
        if not texts:
            raise SystemExit(f"{folder} has no source code in this part")
        marks = [mark for text in stored(program, texts) for mark in MARK.finditer(text)]
        lines = sum(len(text.splitlines()) for text in texts)
        print(f"| {folder} | {len(texts)} | {lines} | {len(marks)} | {len(marks) / lines * 1e5:.1f} |")
        for mark in marks if tuning else []:
            print(f"    {mark.string[max(mark.start() - 60, 0) : mark.end() + 20]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("folders", nargs="*", type=Path, help="such as site-packages or node_modules")
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--megabytes", type=int, default=8, help="how much to read of each folder")
    parser.add_argument("--tuning", action="store_true", help="use the part for tuning, and list each error")
    options = parser.parse_args()
    report_misses(options.program, options.seed, options.tuning)
    report_false_alarms(options.program, options.folders, options.megabytes * 10**6, options.tuning)


if __name__ == "__main__":
    main()
