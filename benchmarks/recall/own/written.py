"""The sets whose evidence and requests are written out one by one."""

from collections.abc import Callable, Iterator
from random import Random

from ..cases import Case, Request
from .tables import Rows, sections
from .timeline import Timeline

# Korean says as much in about half the characters.
FILLER = {"en": 60_000, "ko": 30_000}

Planter = Callable[[Timeline, Rows, str], list[Request]]


def plant_needs(timeline: Timeline, rows: Rows, language: str) -> list[Request]:
    requests = []
    for said, request, distractor in rows:
        timeline.say(said, language)
        timeline.say(distractor, language)
        requests.append(Request(request, language, (said,)))
    return requests


def plant_updates(timeline: Timeline, rows: Rows, language: str) -> list[Request]:
    requests = []
    for request, *values in rows:
        days = sorted(timeline.random.sample(range(0, timeline.days, 14), len(values)))
        for value, day in zip(values, days, strict=True):
            timeline.say(value, language, day)
        changes = "one-change" if len(values) == 2 else "two-changes"
        requests.append(Request(request, f"{language}/{changes}", (values[-1],), stale=tuple(values[:-1])))
    return requests


def _personas(file: str, plant: Planter) -> Iterator[Case]:
    """One history for each section, which is named after its language and its persona."""
    for name, rows in sections(file).items():
        language = name.partition("-")[0]
        timeline = Timeline(Random(f"{file}-{name}"))
        requests = plant(timeline, rows, language)
        timeline.pad(language, FILLER[language])
        yield Case(f"{file}-{name}", timeline.history(), requests)


def implied() -> Iterator[Case]:
    return _personas("implied", plant_needs)


def updates() -> Iterator[Case]:
    return _personas("updates", plant_updates)
