"""Turns outcomes into the lines that the benchmark prints."""

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import fmean

from .measure import Outcome, auc

ANSWERED_AT = 0.5
SHOWN_OF_GOLD = 300


def _by_kind(outcomes: Sequence[Outcome]) -> dict[str, list[Outcome]]:
    """A kind such as `depth-2/tickets` has two facets, and counts under each."""
    groups: dict[tuple[int, str], list[Outcome]] = {}
    for outcome in outcomes:
        for facet in enumerate(outcome.request.kind.split("/")):
            groups.setdefault(facet, []).append(outcome)
    return {kind: groups[place, kind] for place, kind in sorted(groups)}


def interval(hits: int, count: int) -> tuple[float, float]:
    """Wilson's 95% interval."""
    z, share = 1.96, hits / count
    centre, spread = share + z * z / (2 * count), z * sqrt(share * (1 - share) / count + (z / count / 2) ** 2)
    return (centre - spread) / (1 + z * z / count), (centre + spread) / (1 + z * z / count)


def coverage(outcomes: Sequence[Outcome]) -> Iterator[str]:
    for kind, group in ({"all": list(outcomes)} | _by_kind(outcomes)).items():
        line = f"{kind:26} n={len(group):<5} covered={fmean(o.covered for o in group):.3f}"
        line += " ({:.3f}-{:.3f})".format(*interval(sum(o.covered for o in group), len(group)))
        line += f" chars={fmean(len(o.answer.context) for o in group):.0f}"
        if lines := sum(o.noise[1] for o in group):
            line += f" noise={sum(o.noise[0] for o in group) / lines:.3f}"
        line += f" share={fmean(o.share for o in group):.3f}"
        if any(o.request.stale for o in group):
            line += f" stale={fmean(o.misleads for o in group):.3f}"
        yield line


def silence(outcomes: Sequence[Outcome]) -> Iterator[str]:
    if any(o.answer.relevance is None for o in outcomes):
        yield "not measured: this memory gives no relevance"
        return
    with_answer = [o.answer.relevance or 0 for o in outcomes if o.request.answerable]
    without = [o.answer.relevance or 0 for o in outcomes if not o.request.answerable]
    yield f"{'all':26} n={len(outcomes):<5} auc={auc(with_answer, without):.3f}"
    for kind, group in _by_kind(outcomes).items():
        answered = fmean((o.answer.relevance or 0) >= ANSWERED_AT for o in group)
        yield f"{kind:26} n={len(group):<5} answered={answered:.3f}"


def misses(outcomes: Sequence[Outcome]) -> Iterator[str]:
    for outcome in outcomes:
        request, relevance = outcome.request, outcome.answer.relevance
        if outcome.missing:
            yield f"MISS [{request.kind}] {request.text}"
            yield from (f"    {' '.join(text.split())[:SHOWN_OF_GOLD]}" for text in outcome.missing)
        elif not request.answerable and relevance is not None and relevance >= ANSWERED_AT:
            yield f"NOISE {relevance:.2f} [{request.kind}] {request.text}"
