"""A smooth stand-in for missing the evidence, which the weights of recall's signals are fitted to.

For each gold message it takes the share of the budget that the passages packed before it would fill, and adds a
little of a listwise logistic loss, so that the very best passage matters too, as it does in a small budget.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# As recall's packing has them.
LINE = 25
SAME_ENTRY = 2.0
# The loss turns steep where this share of the budget is spent.
KNEE = 0.6
LISTWISE = 0.1


@dataclass(frozen=True)
class Example:
    """One request's candidates, best first."""

    signals: Floats
    column: int
    """Which of a signal's weights applies."""
    entries: list[str]
    chars: NDArray[np.int64]
    gold: NDArray[np.bool_]
    """For each gold message, the candidates that show it."""

    def handicaps(self) -> Floats:
        """What packing takes off each candidate's score."""
        seen: Counter[str] = Counter()
        earlier = []
        for entry in self.entries:
            earlier.append(min(seen[entry], 2))
            seen[entry] += 1
        return np.asarray(np.log(self.chars + LINE) + SAME_ENTRY * np.array(earlier), dtype=float)


class Loss:
    """All candidates in one table, with every pair of a gold message and a rival for its place."""

    def __init__(self, sets: Sequence[tuple[list[Example], float, int]]) -> None:
        """Each set comes with what it counts for, and with its budget."""
        examples = [example for examples, _, _ in sets for example in examples]
        self.signals = np.vstack([example.signals for example in examples], dtype=np.float32)
        self.handicaps = np.concatenate([example.handicaps() for example in examples])
        column = np.concatenate([np.full(len(example.chars), example.column) for example in examples])
        self.in_column = column[:, None] == np.arange(3)
        self.columns = self.in_column.any(axis=0)

        golds, rivals, costs, worths = [], [], [], []
        start = 0
        for members, share, budget in sets:
            for example in members:
                others = np.flatnonzero(~example.gold.any(axis=0))
                for shown in example.gold[example.gold.any(axis=1)]:
                    golds.append(start + np.flatnonzero(shown))
                    rivals.append(start + others)
                    costs.append((example.chars[others] + LINE) / budget)
                    worths.append(share / len(members) / len(example.gold))
                start += len(example.chars)
        self.golds, self.gold_of = _flatten(golds)
        self.rivals, self.rival_of = _flatten(rivals)
        self.costs, self.worths = np.concatenate(costs), np.array(worths)

    def gradient(self, weights: Floats) -> Floats:
        scores = (self.signals @ weights.astype(np.float32))[self.in_column].astype(float)
        by_score = self._crowding(scores - self.handicaps) + LISTWISE * self._listwise(scores)
        return np.asarray(
            self.signals.T @ (by_score[:, None] * self.in_column).astype(np.float32), dtype=float
        )

    def _crowding(self, scores: Floats) -> Floats:
        """The gradient of 2 ln(1 + ln(1 + u) / 2). The outer logarithm lets hopeless requests pull less."""
        gold, shares = self._gold(scores)
        ahead = 1 / (1 + np.exp(gold[self.rival_of] - scores[self.rivals]))
        spent = self._sum(ahead * self.costs) + 1e-12
        u = (spent / KNEE) ** 1.5
        slope = self.worths / (1 + np.log1p(u) / 2) * 1.5 * u / (1 + u) / spent
        return self._spread(slope[self.rival_of] * self.costs * ahead * (1 - ahead), shares, len(scores))

    def _listwise(self, scores: Floats) -> Floats:
        """The gradient of 4 ln(1 + ln(1 + odds against the gold / 4) / 4)."""
        gold, shares = self._gold(scores)
        odds = np.exp(scores[self.rivals] - gold[self.rival_of]) / 4
        total = self._sum(odds)
        slope = self.worths / (1 + np.log1p(total) / 4) / (1 + total)
        return self._spread(slope[self.rival_of] * odds, shares, len(scores))

    def _gold(self, scores: Floats) -> tuple[Floats, Floats]:
        """Each gold message's score, as the soft maximum of its passages, and their shares in that."""
        each = np.exp(scores[self.golds])
        total = np.bincount(self.gold_of, each)
        return np.log(total), each / total[self.gold_of]

    def _sum(self, by_rival: Floats) -> Floats:
        return np.bincount(self.rival_of, by_rival, len(self.worths)).astype(float)

    def _spread(self, by_rival: Floats, shares: Floats, size: int) -> Floats:
        """Whatever raises the loss by a rival's score lowers it by as much of the gold's."""
        by_gold = self._sum(by_rival)[self.gold_of] * shares
        return (np.bincount(self.rivals, by_rival, size) - np.bincount(self.golds, by_gold, size)).astype(
            float
        )


def _flatten(lists: list[NDArray[np.intp]]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """All items, and for each the number of its list."""
    return np.concatenate(lists), np.repeat(np.arange(len(lists)), [len(items) for items in lists])
