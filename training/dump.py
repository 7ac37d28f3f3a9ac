"""Reads the feature matrix back from the program, for the tune halves of the recall benchmark's sets."""

import pickle
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.recall import guesses
from benchmarks.recall.cases import Case, Request
from benchmarks.recall.catalogue import SETS
from benchmarks.recall.measure import witnesses
from benchmarks.recall.own.tables import sections
from benchmarks.recall.systems import Sagwan

from .examples import is_korean
from .optimiser import Floats

# Beside those that were chosen. The rest are so far down that they teach little.
CANDIDATES = 130
MOST_REQUESTS = 450
# So that the model learns not to lean on guesses alone, this share of requests gets another request's.
WRONG_GUESSES = 0.12
# The sets' requests are whole sentences that have an answer. So these histories are also asked what they know nothing
# of, and searched for bare words.
UNRELATED, SEARCHES = "unrelated", "searches"
ALSO_ASKED = ("locomo", "beam", "vehicle", "memora", "korquad", "histories")
ALSO_ASKED_EACH = 70


@dataclass(frozen=True)
class Example:
    """One request's candidates."""

    features: Floats
    chars: NDArray[np.int64]
    gold: NDArray[np.bool_]
    """For each gold message, the candidates that show it."""
    has_guesses: bool


@dataclass(frozen=True)
class Dump:
    names: list[str]
    """The columns, as `group/name`."""
    sets: dict[str, list[Example]]


def _example(request: Request, reply: dict[str, Any], records: dict[str, dict[str, Any]]) -> Example:
    weighed = [row for row in reply["explanation"] if "features" in row]
    texts = [row["text"] for row in weighed]
    by_key = [[records[row["id"]]["key"] == key for row in weighed] for key in request.keys]
    # Some gold names its speaker, as a context does.
    spoken = [f"{records[row['id']].get('speaker', '')} {row['text']}" for row in weighed]
    by_text = np.logical_or(witnesses(texts, request.gold), witnesses(spoken, request.gold))
    return Example(
        features=np.array([row["features"] for row in weighed], dtype=np.float32),
        chars=np.array([len(text) for text in texts]),
        gold=np.array(by_key or by_text, dtype=bool).reshape(-1, len(weighed)),
        has_guesses=bool(request.guesses),
    )


def _variants(cases: list[Case]) -> Iterator[Case]:
    """Each case with a sample of its plain requests, and with those that have guesses."""
    random = Random(0)
    share = MOST_REQUESTS / sum(len(case.requests) for case in cases)
    guessed = [guesses.added(case) for case in cases]
    others = [request.guesses for case in guessed for request in case.requests]
    for case, with_guesses in zip(cases, guessed, strict=True):
        plain = [request for request in case.requests if random.random() < share]
        wrong = [
            replace(request, guesses=random.choice(others))
            for request in with_guesses.requests
            if random.random() < WRONG_GUESSES
        ]
        yield replace(case, requests=plain + with_guesses.requests + wrong)


def _unrelated(cases: list[Case]) -> Iterator[Case]:
    """Each case with everyday questions and with nonsense, in place of its own requests."""
    random = Random(len(cases))
    for case in cases:
        korean = is_korean(case.requests[0].text)
        rows = sections("filler.ko" if korean else "filler.en")["exchange"]
        questions = [said for said, _ in rows if said.endswith("?")]
        letters = [chr(code) for code in range(ord("가"), ord("힣"))] if korean else list(ascii_lowercase)
        count = ALSO_ASKED_EACH // len(cases)
        words = ("".join(random.choices(letters, k=random.randint(3, 7))) for _ in range(count))
        nonsense = [" ".join([next(words) for _ in range(1 + place % 3)]) for place in range(count // 3)]
        texts = random.sample(questions, min(count, len(questions))) + nonsense
        yield replace(case, requests=[Request(text, UNRELATED) for text in texts])


def _searches(cases: list[Case]) -> Iterator[Case]:
    """Each case with requests of one to three words of a short message, which few other messages hold."""
    random = Random(len(cases))
    for case in cases:
        texts = [entry.text.lower() for entry in case.history]
        requests: list[Request] = []
        for text in random.sample(texts, len(texts)):
            words = re.findall(r"[가-힣]{2,}|[a-z]{4,}", text) if len(text) < 300 else []
            asked = random.sample(words, min(len(words), random.choice((1, 1, 2, 3))))
            gold = [
                e.text for e, own in zip(case.history, texts, strict=True) if all(w in own for w in asked)
            ]
            if len(gold) <= 6:
                requests.append(Request(" ".join(asked), SEARCHES, tuple(gold)))
            if len(requests) >= ALSO_ASKED_EACH // len(cases):
                break
        yield replace(case, requests=requests)


def _examples(sagwan: Sagwan, name: str, cases: Iterable[Case], names: list[str]) -> Iterator[Example]:
    """Also sets `names` to the columns."""
    flags = [*SETS[name].flags, "--explain", "--missed", str(CANDIDATES), "--dump-features"]
    for case in (case for case in cases if case.requests):
        records, replies = sagwan.records(case), sagwan.replies(case, SETS[name].budget, flags)
        for request, reply in zip(case.requests, replies, strict=True):
            names[:] = reply["feature_names"]
            if any("features" in row for row in reply["explanation"]):
                yield _example(request, reply, records)


def dump(sagwan: Sagwan, data: Path, sets: list[str]) -> Dump:
    """Kept beside the stores for as long as the program is the same, since it takes minutes."""
    kept = sagwan.stores / f"features-{'keywords' if sagwan.keywords_alone else 'vectors'}.pickle"
    if kept.exists() and kept.stat().st_mtime > Path(sagwan.binary).stat().st_mtime:
        earlier: Dump = pickle.loads(kept.read_bytes())
        if list(earlier.sets) == sets:
            return earlier
    result = Dump([], {name: [] for name in sets})
    for name in (name for name in sets if name in SETS):
        cases = list(SETS[name].cases(data, "tune"))
        result.sets[name] += _examples(sagwan, name, _variants(cases), result.names)
        if name in ALSO_ASKED:
            result.sets[UNRELATED] += _examples(sagwan, name, _unrelated(cases), result.names)
            result.sets[SEARCHES] += _examples(sagwan, name, _searches(cases), result.names)
    kept.write_bytes(pickle.dumps(result))
    return result
