"""Requests that find an event by its date alone. Each event has a month to itself."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import cycle
from random import Random

from ..cases import Case, Request
from .tables import cells, fill
from .timeline import Timeline

START = datetime(2018, 1, 1)
DAYS = 4 * 365
KINDS = (
    "said-on-day",
    "said-in-month",
    "last-weekday",
    "days-ago",
    "told-late",
    "told-by-weekday",
    "told-with-date",
)
# With more, a month's messages would not fit the budget, and "what did I say in March?" would have no one answer.
FILLER = {"en": 40_000, "ko": 20_000}


def _spellings(day: datetime, language: str) -> dict[str, str]:
    file = f"dates.{language}"
    return {
        "year": str(day.year),
        "month": cells(file, "months")[day.month - 1],
        "day": str(day.day),
        "weekday": cells(file, "weekdays")[day.weekday()],
        "iso": day.date().isoformat(),
    }


def plant(timeline: Timeline, language: str, kinds: tuple[str, ...] = KINDS) -> list[Request]:
    """Puts one event in each month from the start of the timeline, which must be a first of January."""
    file, random, requests = f"dates.{language}", timeline.random, []
    events = cells(file, "events")
    for month, (event, kind) in enumerate(zip(random.sample(events, len(events)), cycle(kinds))):
        happened = datetime(timeline.start.year + month // 12, month % 12 + 1, random.randint(2, 18))
        gap = random.randint(2, 5)
        # On the Monday after, "last Tuesday" and "지난주 화요일" name the same day.
        next_week = happened + timedelta(days=7 - happened.weekday())
        told = {
            "told-late": happened + timedelta(days=gap),
            "told-by-weekday": next_week,
            "told-with-date": happened + timedelta(days=40 + gap),
        }.get(kind, happened)
        asked = {"last-weekday": next_week, "days-ago": happened + timedelta(days=gap)}.get(kind)

        bound = _spellings(happened, language) | {"event": event, "gap": cells(file, "gaps")[gap - 2]}
        entry = "told-at-once" if told == happened else kind
        text = fill(random.choice(cells(file, entry)), file, random, bound)
        timeline.say(text, language, (told - timeline.start).days)
        question = "happened-on-day" if kind.startswith("told") else kind
        request = fill(random.choice(cells(file, question)), file, random, bound)
        requests.append(
            Request(request, f"{language}/{kind}", (text,), now=asked and asked + timedelta(hours=20))
        )
    return requests


def cases() -> Iterator[Case]:
    for language, filler in FILLER.items():
        timeline = Timeline(Random(f"dates-{language}"), START, DAYS)
        requests = plant(timeline, language)
        timeline.pad(language, filler)
        yield Case(f"dates-{language}", timeline.history(), requests)
