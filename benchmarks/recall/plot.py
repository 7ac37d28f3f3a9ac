"""Draws coverage against budget as an SVG, one panel for each set."""

from collections.abc import Iterator, Mapping
from html import escape

Curves = Mapping[str, Mapping[int, float]]
"""For each memory, its coverage at each budget. The budgets double, so equal steps are a log scale."""

PANEL, LEFT, TOP, WIDTH, HEIGHT = 205, 48, 62, 165, 150
COLOURS = ("#0b62c4", "#b3590a")


def _label(x: float, y: float, text: str, anchor: str = "middle", colour: str = "#333") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{escape(text)}</text>'


def _height(share: float) -> float:
    return TOP + HEIGHT * (1 - share)


def _panel(left: int, title: str, curves: Curves) -> Iterator[str]:
    budgets = sorted(next(iter(curves.values())))
    across = {budget: left + WIDTH * step / (len(budgets) - 1) for step, budget in enumerate(budgets)}
    yield _label(left + WIDTH / 2, TOP - 12, title)
    for quarter in range(5):
        yield f'<path d="M{left} {_height(quarter / 4):.0f}h{WIDTH}" stroke="#e2e2e2"/>'
    for budget, x in across.items():
        yield _label(x, TOP + HEIGHT + 17, f"{budget / 1000:g}k" if budget >= 1000 else str(budget))
    for colour, curve in zip(COLOURS, curves.values(), strict=False):
        points = [(round(x, 1), round(_height(curve[budget]), 1)) for budget, x in across.items()]
        path = " ".join(f"{x},{y}" for x, y in points)
        yield f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>'
        yield from (f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in points)


def draw(panels: Mapping[str, Curves]) -> str:
    width, height = LEFT + PANEL * len(panels) - 16, TOP + HEIGHT + 48
    heading = "Requests with all their evidence in the context"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" style="font: 12px sans-serif">',
        f"<title>{heading}</title>",
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        _label(LEFT, 22, heading, "start"),
        _label(width / 2, height - 10, "Budget, in characters"),
    ]
    parts += [_label(LEFT - 10, _height(share) + 4, f"{share:.0%}", "end") for share in (0, 0.5, 1)]
    for place, (colour, memory) in enumerate(zip(COLOURS, next(iter(panels.values())), strict=False)):
        parts.append(_label(width - 200 + 80 * place, 22, f"● {memory}", "start", colour))
    for place, (title, curves) in enumerate(panels.items()):
        parts += _panel(LEFT + PANEL * place, title, curves)
    return "\n".join([*parts, "</svg>\n"])
