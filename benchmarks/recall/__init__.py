"""Measures whether a recalled context holds the messages that a request depends on.

from benchmarks.recall import SETS

for case in SETS["implied"].cases(half="tune"):
    for request in case.requests:
        print(len(case.history), request.text, request.gold)
"""

from .cases import Case, Entry, Request
from .catalogue import SETS, RecallSet
from .measure import Outcome, holds, judge
from .systems import Answer, Fts5, Sagwan

__all__ = [
    "SETS",
    "Answer",
    "Case",
    "Entry",
    "Fts5",
    "Outcome",
    "RecallSet",
    "Request",
    "Sagwan",
    "holds",
    "judge",
]
