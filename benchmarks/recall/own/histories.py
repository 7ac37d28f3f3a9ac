"""Messy histories of a person's chats with an agent, written out message by message.

In a file under histories/, `@ DAY TIME #topic` opens a block. A message is `u:`, `a:` or `t:` and its text, perhaps after
a `[label]`. A request is `? kind | day | text | needed labels | stale labels`.
"""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from ..cases import Case, Entry, Request

SOURCES = {"u": "user", "a": "agent", "t": "tool"}
BLOCK = re.compile(r"@ (\S+ \S+)\s+#(\S+)")
MESSAGE = re.compile(r"(?:\[(\w+)\] )?([uat]): (.+)")
SMALL_TALK = "chat"


def read(path: Path) -> Case:
    """The lines that bear on a request are those on the topics of its evidence. In small talk, only its block is."""
    history: list[Entry] = []
    labelled: dict[str, Entry] = {}
    topics: dict[str, str] = {}
    asked: list[list[str]] = []
    at, topic = datetime.min, ""
    for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
        if block := BLOCK.match(line):
            at, topic = datetime.fromisoformat(block[1]), block[1] if block[2] == SMALL_TALK else block[2]
        elif message := MESSAGE.fullmatch(line):
            at += timedelta(seconds=15)
            text, key = message[3].replace("\\n", "\n"), f"m{len(history)}"
            history.append(Entry(text, at, str(at.date()), SOURCES[message[2]], key=key))
            labelled[message[1]], topics[key] = history[-1], topic
        elif line.startswith("? "):
            asked.append([*map(str.strip, line[2:].split("|")), "", ""])

    requests = []
    for kind, day, text, needed, outdated, *_ in asked:
        gold, stale = ([labelled[label] for label in labels.split()] for labels in (needed, outdated))
        subjects = {topics[entry.key] for entry in gold + stale}
        requests.append(
            Request(
                text,
                f"{kind}/{path.stem.split('-')[1]}",
                gold=tuple(entry.text for entry in gold),
                stale=tuple(entry.text for entry in stale),
                now=datetime.fromisoformat(f"{day} 23:59"),
                keys=tuple(entry.key for entry in gold),
                stale_keys=tuple(entry.key for entry in stale),
                related_keys=frozenset(key for key, subject in topics.items() if subject in subjects),
            )
        )
    return Case(path.stem, history, requests)


def cases() -> Iterator[Case]:
    """A file's name is its half, its language and its subject, as in `tune-ko-telecom`."""
    return map(read, sorted((Path(__file__).parent / "histories").glob("*.txt")))
