"""Lines of the report: Markdown tables that set two measurements side by side."""

from dataclasses import dataclass

from .cost import MB, Cost


@dataclass(frozen=True)
class Target:
    """A bound on the second column divided by the first."""

    bound: float
    at_least: bool = False

    def verdict(self, *ratios: float) -> str:
        met = min(ratios) >= self.bound if self.at_least else max(ratios) <= self.bound
        return f"{'≥' if self.at_least else '≤'} {self.bound:g}: {'met' if met else 'MISSED'}"


def row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def heading(first: str, second: str, corner: str = "CPU / wall") -> str:
    return "\n".join(["", row(corner, first, second, "Ratio", "Target"), "|---|---|---|---|---|"])


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def duration(cost: Cost) -> str:
    scale, unit = (1, "s") if cost.wall >= 1 else (1000, "ms")
    return f"{number(cost.cpu * scale)} / {number(cost.wall * scale)} {unit}"


def times(name: str, first: Cost, second: Cost, target: Target | None = None) -> str:
    """A target is met only if it is on both clocks."""
    ratios = second.cpu / first.cpu, second.wall / first.wall
    verdict = target.verdict(*ratios) if target else ""
    return row(name, duration(first), duration(second), " / ".join(map(number, ratios)), verdict)


def amounts(name: str, first: float, second: float, target: Target | None = None) -> str:
    ratio = second / first
    return row(name, number(first), number(second), number(ratio), target.verdict(ratio) if target else "")


def megabytes(name: str, first: float, second: float, target: Target | None = None) -> str:
    return amounts(f"{name}, MB", first / MB, second / MB, target)
