"""Jobs that grow with a space's claims."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import partial

from ...bench import Store
from .axis import Axis, Job, load, of_process

FIRST_SAID = datetime(2025, 1, 1, tzinfo=UTC)
ATTRIBUTES = "home", "employer", "plan", "doctor", "bank", "car", "phone", "school", "gym", "diet"

Claims = Callable[[int], Iterator[dict[str, object]]]


def _claim(number: int, source: str, subject: str, attribute: str, value: str) -> dict[str, object]:
    """A claim as an export holds it, said a minute after the one before."""
    at = (FIRST_SAID + timedelta(minutes=number)).isoformat()
    record = {
        "type": "claim",
        "v": 1,
        "id": f"{number + 1:032x}",
        "channel": "cli",
        "at": at,
        "stored_at": at,
    }
    return record | {
        "source": source,
        "verb": "set",
        "subject": subject,
        "attribute": attribute,
        "value": value,
    }


def _values_and_pending(count: int) -> Iterator[dict[str, object]]:
    for number in range(2 * count):
        source = "user" if number < count else "external"
        yield _claim(number, source, "Mina", "contact", f"person {number}") | {"many": True}


def _conflicts(count: int) -> Iterator[dict[str, object]]:
    """Each claim starts a day before the one that was told before it."""
    for number in range(count + 1):
        day = (date(2024, 1, 1) - timedelta(days=number)).isoformat()
        since = {"phrase": day, "from": day, "to": day, "precision": "day"}
        yield _claim(number, "user", "Mina", "home", f"street {number}") | {"since": since}


def _customers(count: int) -> Iterator[dict[str, object]]:
    """Ten attributes for each subject, half of them by an agent."""
    for number in range(count):
        subject, attribute = f"Customer{number // len(ATTRIBUTES)}", ATTRIBUTES[number % len(ATTRIBUTES)]
        yield _claim(number, ("user", "agent")[number % 2], subject, attribute, f"place {number}")


def _changes(count: int) -> Iterator[dict[str, object]]:
    for number in range(count):
        yield _claim(number, "user", "Customer0", "home", f"place {count - 1 - number}")


def _facts(claims: Claims, expected: str, store: Store, count: int) -> Job:
    load(store, claims(count))
    # Without --json, it also counts what waits for review.
    command = store.command("facts")
    arguments = [argument for argument in command.arguments if argument != "--json"]
    return lambda: of_process(replace(command, arguments=arguments), expected)


def _review(claims: Claims, store: Store, count: int) -> Job:
    load(store, claims(count))
    return lambda: of_process(store.command("review", "list"), '"current"')


def _recall(claims: Claims, store: Store, count: int) -> Job:
    load(store, claims(count))
    store.command("add", "The build has finished.", "--source", "tool").run()
    return lambda: of_process(store.command("recall", "Where is the home of Customer0?"), "home: place 0,")


AXES = (
    Axis("`facts`", 100, "values, and as many pending", partial(_facts, _values_and_pending, "person 0")),
    Axis("`review list`", 100, "values, and as many pending", partial(_review, _values_and_pending)),
    Axis("`facts`", 1_000, "conflicts", partial(_facts, _conflicts, "Conflicts")),
    Axis("`review list`", 1_000, "conflicts", partial(_review, _conflicts)),
    Axis("A fresh recall", 2_000, "claims of as many attributes", partial(_recall, _customers)),
    Axis("A fresh recall", 2_000, "claims of one attribute", partial(_recall, _changes)),
)
