"""A capable model's guesses at what was once said, written from each request alone.

A line of a file in guesses/ is a hash of the request and its guesses, so no text of a public set is kept.
"""

import hashlib
from dataclasses import replace
from functools import cache
from pathlib import Path

from .cases import Case


def digest(request: str) -> str:
    return hashlib.sha256(request.encode()).hexdigest()[:8]


@cache
def _written() -> dict[str, tuple[str, ...]]:
    files = sorted((Path(__file__).parent / "guesses").glob("*.txt"))
    rows = (line.split(" | ") for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return {key: tuple(guesses) for key, *guesses in rows}


def added(case: Case) -> Case:
    """The case with only the requests that have guesses, and with those."""
    found = ((request, _written().get(digest(request.text))) for request in case.requests)
    return replace(
        case, requests=[replace(request, guesses=guesses) for request, guesses in found if guesses]
    )
