"""Each call of the HTTP API, described once for both clients."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Generic, TypeVar, Unpack
from urllib.parse import quote

from sagwan import types

T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Call(Generic[T_co]):
    """A request below a space's path, whose reply is a `T_co`."""

    method: str
    path: str
    body: Mapping[str, object] | None = None
    query: Mapping[str, object] = field(default_factory=dict)
    upload: Path | None = None
    part: str | None = None
    """The key of the reply that holds the result, if it is not the whole."""


def _segment(id: str) -> str:
    # An empty or dotted segment would name another route.
    if not id.strip("."):
        raise ValueError(f"{id!r} is not an id")
    return quote(id, safe="")


def _conditions(filter: types.Filter) -> dict[str, object]:
    # Dropping a condition would select more than was meant.
    for name, value in filter.items():
        if value is None:
            raise ValueError(f"the filter {name} is None: give it a value or leave it out")
    return {name.removesuffix("_"): value for name, value in filter.items()}


def add(text: str, **options: Unpack[types.EntryOptions]) -> Call[types.Added]:
    """Store a message word for word. With a `key`, doing it again adds nothing."""
    return Call("POST", "entries", {"text": text, **options})


def recall(request: str, **options: Unpack[types.RecallOptions]) -> Call[types.Recall]:
    """Get the text that an agent needs to act on `request`, as `context`."""
    return Call("POST", "recall", {"request": request, **options})


def rules(**options: Unpack[types.RulesOptions]) -> Call[types.Recall]:
    """Get the user's standing rules, for the start of a conversation."""
    return Call("POST", "rules", options)


def search(
    request: str,
    *,
    limit: int = 10,
    scope: str | None = None,
    trusted_only: bool = False,
    guesses: list[str] | None = None,
    filter: types.RecallFilter | None = None,
) -> Call[list[types.Found]]:
    """Find whole entries, best first."""
    body = {"request": request, "limit": limit, "scope": scope, "trusted_only": trusted_only}
    return Call("POST", "search", {**body, "guesses": guesses or [], "filter": filter or {}}, part="entries")


def page(
    *, limit: int = 50, cursor: str | None = None, newest_first: bool = False, **filter: Unpack[types.Filter]
) -> Call[types.EntryPage]:
    """List one page of entries by the time said. Its `next` is the `cursor` of the following one."""
    query = {"limit": limit, "cursor": cursor, "newest_first": newest_first, **_conditions(filter)}
    return Call("GET", "entries", query=query)


def show(id: str) -> Call[dict[str, Any]]:
    """Get any record, with its versions and the claims that cite it."""
    return Call("GET", f"entries/{_segment(id)}")


def correct(id: str, text: str) -> Call[types.Added]:
    """Add an entry that replaces another's text."""
    return Call("PUT", f"entries/{_segment(id)}", {"text": text})


def forget(
    *ids: str, yes: bool = False, dry_run: bool = False, **filter: Unpack[types.Filter]
) -> Call[types.Forgotten]:
    """Erase for good the records with these ids, or what a filter selects.

    A filter's `text` matches whole words. A filter that selects more than one entry needs `yes`.
    """
    selection = {"ids": ids or None, "filter": _conditions(filter) or None}
    return Call("POST", "forget", {**selection, "yes": yes, "dry_run": dry_run})


def forget_all(*, dry_run: bool = False) -> Call[types.Forgotten]:
    """Erase the whole space for good."""
    return Call("POST", "forget", {"all": True, "dry_run": dry_run})


def claim(
    subject: str, attribute: str, value: str, **options: Unpack[types.ClaimOptions]
) -> Call[types.Claim]:
    """State a fact, its end or a plan. The reply's `status` tells whether it waits in review."""
    return Call("POST", "claims", {"subject": subject, "attribute": attribute, "value": value, **options})


def facts(subject: str | None = None, **options: Unpack[types.FactsOptions]) -> Call[types.Facts]:
    """List facts, plans and conflicts."""
    return Call("GET", "facts", query={"subject": subject, **options})


def review() -> Call[list[types.Claim]]:
    """List the claims that wait for the user's decision."""
    return Call("GET", "review", part="pending")


def accept(id: str) -> Call[types.Claim]:
    """Accept a claim that waits in review."""
    return Call("POST", f"claims/{_segment(id)}/accept", {})


def reject(id: str) -> Call[types.Claim]:
    """Set a claim aside."""
    return Call("POST", f"claims/{_segment(id)}/reject", {})


def retract(id: str) -> Call[types.Claim]:
    """Withdraw a claim, as if it had never been made."""
    return Call("POST", f"claims/{_segment(id)}/retract", {})


def import_file(path: str | PathLike[str], **options: Unpack[types.ImportOptions]) -> Call[types.Imported]:
    """Upload a history in any format that `sagwan import` reads. It is streamed."""
    return Call("POST", "import", query={"name": Path(path).name, **options}, upload=Path(path))


def undo_import(batch: str, *, dry_run: bool = False) -> Call[types.Undone]:
    """Take an import out again, by the `batch` of its report."""
    return Call("POST", "import/undo", {"batch": batch, "dry_run": dry_run})


def stats() -> Call[types.Stats]:
    """Count what the space holds."""
    return Call("GET", "stats")
