"""The memory that a generated ChatGPT export of 1 GB takes to import and index, with keywords alone."""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...hook import START
from .. import text
from ..bench import KEYWORDS, Bench
from ..cost import MB, disk
from ..report import Target, duration, heading, megabytes

MOST_MEMORY = 300 * MB
MESSAGES = 20
# The fewest and the most sentences in a message.
LENGTHS = {"user": (1, 3), "assistant": (5, 30)}


def run(bench: Bench) -> Iterator[str]:
    file = bench.scratch / "conversations.json"
    messages = _write_export(file, bench.scaled(10**9))
    store = bench.store("store", KEYWORDS)
    imported = store.load(file)
    if imported.entries != messages:
        raise RuntimeError(f"{imported.entries} of {messages} messages were imported")
    yield (
        f"\n{file.stat().st_size / MB:,.0f} MB and {messages:,} messages took {duration(imported.cost)}"
        f" (CPU / wall), and make a store of {disk(store.folder) / MB:,.0f} MB."
    )
    yield heading("The bound", "Measured", corner="")
    yield megabytes("Peak memory of the import", MOST_MEMORY, imported.peak, Target(1))


def _write_export(path: Path, size: int) -> int:
    """Returns the number of messages."""
    chance = random.Random(0)
    # Drawing a gigabyte word by word would take longer than importing it.
    sentences = [text.sentence(chance) for _ in range(max(100, size // 5_000))]
    count = 0
    with path.open("wb") as file:
        while file.tell() < size:
            file.write(
                (b"," if count else b"[") + json.dumps(_conversation(count, sentences, chance)).encode()
            )
            count += 1
        file.write(b"]")
    return count * MESSAGES


def _conversation(number: int, sentences: Sequence[str], chance: random.Random) -> dict[str, object]:
    began = START.timestamp() + 600 * number
    mapping = {}
    for turn in range(MESSAGES):
        role = ("user", "assistant")[turn % 2]
        words = " ".join(chance.choices(sentences, k=chance.randint(*LENGTHS[role])))
        mapping[f"m{turn}"] = {
            "id": f"m{turn}",
            "parent": f"m{turn - 1}" if turn else None,
            "children": [f"m{turn + 1}"] if turn + 1 < MESSAGES else [],
            "message": {
                "id": f"m{turn}",
                "author": {"role": role, "name": None, "metadata": {}},
                "create_time": began + 20 * turn,
                "content": {"content_type": "text", "parts": [words]},
                "status": "finished_successfully",
                "recipient": "all",
                "metadata": {},
            },
        }
    return {
        "title": chance.choice(sentences)[:40],
        "create_time": began,
        "mapping": mapping,
        "current_node": f"m{MESSAGES - 1}",
        "id": f"conversation-{number}",
    }
