"""Decisions that refer to decisions, among 600 of the same shape.

Depth counts references: a chain of depth 4 is five messages, and all five are gold.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import product
from random import Random

from ..cases import Case, Entry, Request
from .tables import cells, fill

FILE = "chains"
DECISIONS = 600
DEPTHS = (1, 2, 3, 4)
CHAINS_OF_EACH_DEPTH = 24


@dataclass(frozen=True)
class Shape:
    name: str
    """Also the prefix of its three sections of templates."""
    deciders: list[str]
    slots: tuple[str, ...] = ("",)
    """Everyone decides once in each slot, and a reference stays within its slot."""
    as_speaker: bool = False
    lower_case: bool = False


def _joined(first: str, second: str, between: str = "") -> list[str]:
    return sorted({between.join(pair) for pair in product(cells(FILE, first), cells(FILE, second))})


def _shapes() -> list[Shape]:
    single = _joined("onset", "ending")
    slots = tuple(_joined("weekday", "meal", " "))
    return [
        Shape("speakers", single, as_speaker=True),
        Shape("narrated", single),
        Shape("full-names", _joined("given", "family", " ")),
        Shape("slots", cells(FILE, "given"), slots),
        Shape("lower-case", single, as_speaker=True, lower_case=True),
        Shape(
            "tickets", [f"{team}-{number}" for team in ("OPS", "PAY", "WEB") for number in range(1000, 1400)]
        ),
        Shape("services", _joined("domain", "role", "-")),
        Shape("korean", _joined("surname", "hangul")),
    ]


def _case(shape: Shape) -> Case:
    random = Random(shape.name)
    deciders = random.sample(shape.deciders, DECISIONS // len(shape.slots))
    undecided = {slot: random.sample(deciders, len(deciders)) for slot in shape.slots}
    said: list[tuple[float, str, str]] = []

    def write(part: str, who: str, slot: str, other: str = "") -> str:
        template = random.choice(cells(FILE, f"{shape.name} {part}"))
        text = fill(template, FILE, random, {"who": who, "slot": slot, "other": other})
        return text.lower() if shape.lower_case else text

    def chain(depth: int, slot: str) -> tuple[str, tuple[str, ...]]:
        other, texts = "", []
        for moment in sorted(random.random() for _ in range(depth + 1)):
            who = undecided[slot].pop()
            texts.append(write("reference" if other else "decision", who, slot, other))
            said.append((moment, who, texts[-1]))
            other = who
        # Many speakers say the very same words, so the evidence includes who said them.
        links = said[-len(texts) :]
        return other, tuple(f"{who}: {text}" if shape.as_speaker else text for _, who, text in links)

    requests = []
    for number, depth in enumerate(DEPTHS * CHAINS_OF_EACH_DEPTH):
        slot = shape.slots[number // len(DEPTHS) % len(shape.slots)]
        last, gold = chain(depth, slot)
        requests.append(Request(write("request", last, slot), f"depth-{depth}/{shape.name}", gold))
    for slot, waiting in undecided.items():
        while waiting:
            chain(0, slot)

    start, history = datetime(2025, 3, 3, 9), []
    for place, (_, who, text) in enumerate(sorted(said)):
        speaker = (who.lower() if shape.lower_case else who) if shape.as_speaker else ""
        at = start + timedelta(days=place // 30, minutes=7 * (place % 30))
        history.append(Entry(text, at, f"day-{place // 30}", speaker=speaker))
    return Case(f"chains-{shape.name}", history, requests)


def cases() -> Iterator[Case]:
    return map(_case, _shapes())
