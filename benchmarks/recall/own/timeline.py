"""Buries written messages in filler, over a stretch of time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import Random

from ..cases import Entry
from .tables import cells, sections

Turn = tuple[str, str, str]
"""Source, speaker and text."""


@dataclass
class Timeline:
    """Exchanges on numbered days. Those of one day form a session, so evidence has unrelated neighbours."""

    random: Random
    start: datetime = datetime(2025, 1, 1)
    days: int = 360
    _exchanges: dict[int, list[Sequence[Turn]]] = field(default_factory=dict)

    def put(self, turns: Sequence[Turn], day: int | None = None) -> None:
        self._exchanges.setdefault(self.random.randrange(self.days) if day is None else day, []).append(turns)

    def say(self, text: str, language: str, day: int | None = None) -> None:
        """The user says it, and the agent's answer gives nothing of it away."""
        reply = self.random.choice(cells(f"filler.{language}", "reply"))
        self.put([("user", "", text), ("agent", "", reply)], day)

    def pad(self, language: str, characters: int) -> None:
        """Adds that much filler, or all that there is. No exchange occurs twice."""
        exchanges = sections(f"filler.{language}")["exchange"]
        for said, answer in self.random.sample(exchanges, len(exchanges)):
            if characters > 0:
                self.put([("user", "", said), ("agent", "", answer)])
                characters -= len(said) + len(answer)

    def history(self) -> list[Entry]:
        entries = []
        for day, exchanges in sorted(self._exchanges.items()):
            at = self.start + timedelta(days=day, hours=self.random.randint(7, 13))
            for turns in self.random.sample(exchanges, len(exchanges)):
                at += timedelta(minutes=self.random.randint(1, 9))
                for source, speaker, text in turns:
                    at += timedelta(seconds=self.random.randint(4, 40))
                    entries.append(Entry(text, at, f"day-{day}", source, speaker))
        return entries
