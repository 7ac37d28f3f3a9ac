"""Times a prompt hook against a fresh `recall` of the same prompt and size.

    python -m benchmarks.hook --bin target/release/sagwan

Before each prompt the transcript gains a turn, which the hook for `Stop` stores. The model is the one that
SAGWAN_MODEL and SAGWAN_MODEL_DIR name, and the default is keywords alone.
"""

import argparse
import json
import os
import random
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from .speed.cost import Command, Cost, median
from .speed.report import heading, times

SAMPLE = Path(__file__).parents[1] / "examples/history.jsonl"
START = datetime(2025, 1, 1, tzinfo=UTC)


def measure(binary: Path, home: Path, entries: int, rounds: int) -> dict[str, Cost]:
    """The median cost of each command."""
    env = {"HOME": str(home), "SAGWAN_MODEL": "none"}
    env |= {name: value for name, value in os.environ.items() if name.startswith("SAGWAN_MODEL")}

    def run(*arguments: str, stdin: str = "") -> Cost:
        return Command([binary, *arguments], env, stdin.encode()).cost()

    def hook(name: str, prompt: str) -> Cost:
        event = {
            "hook_event_name": name,
            "session_id": "s",
            "transcript_path": str(transcript),
            "prompt": prompt,
        }
        return run("hook", "claude-code", "--deadline=50", stdin=json.dumps(event))

    chance = random.Random(0)
    texts = [json.loads(line)["text"] for line in SAMPLE.read_text().splitlines()]
    history = (
        {"text": f"{chance.choice(texts)} ({number})", "at": (START + timedelta(minutes=number)).isoformat()}
        for number in range(entries)
    )
    run("import", "-", stdin="\n".join(map(json.dumps, history)))

    transcript = home / "transcript.jsonl"
    costs: dict[str, list[Cost]] = {"recall": [], "prompt": [], "stop": []}
    for number, prompt in enumerate(chance.choices(texts, k=rounds)):
        turn = {
            "type": "user",
            "uuid": str(number),
            "sessionId": "s",
            "message": {"content": chance.choice(texts)},
        }
        with transcript.open("a") as file:
            print(json.dumps(turn), file=file, flush=True)
            costs["stop"].append(hook("Stop", ""))
            # Claude Code goes on writing its own records after a turn, so a prompt finds the file grown.
            print(json.dumps({"type": "system", "subtype": "turn_duration"}), file=file)
        for name in chance.sample(["recall", "prompt"], 2):
            is_hook = name == "prompt"
            took = (
                hook("UserPromptSubmit", prompt)
                if is_hook
                else run("recall", "--max-chars=4000", "-", stdin=prompt)
            )
            costs[name].append(took)
    # A hook that failed would look fast, and exit 0.
    run("doctor")
    return {name: median(each) for name, each in costs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("--entries", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=40)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        costs = measure(arguments.bin.absolute(), Path(home), arguments.entries, arguments.rounds)
    print(heading("A fresh `recall`", "The hook"))
    for name in ("prompt", "stop"):
        print(times(name, costs["recall"], costs[name]))


if __name__ == "__main__":
    main()
