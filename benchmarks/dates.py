"""Scores `sagwan dates` on the English and Korean date specifications of Microsoft's Recognizers-Text.

python3 benchmarks/dates.py SPECS_DIR target/release/sagwan [--show]
"""

import argparse
import gzip
import json
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

Json = dict[str, Any]
DAY = timedelta(days=1)
# For cases that give no reference time, whose phrases do not depend on one.
ANY_TIME = "2016-11-07T00:00:00"
FUTURE = r"\bwill\b|'ll\b|예정"
PAST = r"\bwent\b|[았었왔갔]"

# Kinds of phrase for which Sagwan has another rule by design, told by the wording of the labelled phrase.
OTHER_RULES = {
    "vague count": r"\b(few|several|some|more than|less than|over \d)\b|며칠|몇|수 ?[일주년]|이상|미만|최소",
    "counted from an event in the story": r"\b(same|that|following|later$|earlier$|my|the (day|week|weekend|month|year)$)"
    r"|^(the )?(next|last|previous|past) day$|^the day (before|after)$|\d \w+ (before|after)$"
    r"|그 ?(전 ?)?(날|주|달|해)|^(이|지난) 날$|같은|다음 ?날|^전날|이튿날|나의|^내 ",
    "part of a period, cut elsewhere": r"\b(early|earlier|mid|middle|late|later|beginning of|start of|end of|eoy)\b|^mid"
    r"|초순|중순|하순|초반|중반|후반|([월달년해연] ?|주 )[초말]($|[ 에까부])|주초|일찍",
    "fiscal or school year": r"fiscal|school|\b[fs]y ?\d|회계|학년",
    "the present moment": r"^(right )?now$|\b(moment|present|to date|till date|asap|recently|previously)$|(지금|현재)$",
    "holiday of the Islamic calendar": r"\beid|ram[az]\w+n\b|ramzan|(islamic|hijri|arabic) new year|breaking the fast",
    "week or weekday by number, with no month or year": r"^(from |between |the )?week \d+|^\d+ ?(번 ?째 )?주($|부터|와)"
    r"|^(the )?(first|second|third|fourth|fifth) \w+day$|^(첫|두|둘|세|셋) ?번?째 ?주? .요일$",
    "decades or fortnights as blocks of the calendar": r"(past|last|next) (\w+ )?(decade|fortnight)|(지난|다음) \d0년",
}


@dataclass(frozen=True)
class Case:
    """One labelled phrase in its sentence."""

    sentence: str
    at: str
    phrase: str
    timex: str
    # Each accepted reading as (start, end); one of them is None for "before" and "after".
    readings: list[tuple[date | None, date | None]]
    is_range: bool


def read_specs(folder: Path) -> Iterator[Json]:
    for path in sorted(folder.glob("*.json*")):
        raw = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        yield from json.loads(raw.decode("utf-8-sig"))


def day(text: str | None) -> date | None:
    try:
        parsed = date.fromisoformat((text or "")[:10])
    except ValueError:
        return None
    return None if parsed == date.min else parsed


def kind_of(result: Json) -> str:
    return str(result.get("Type") or result.get("TypeName", "")).split(".")[-1]


def time_of(spec: Json) -> str:
    return str(spec.get("Context", {}).get("ReferenceDateTime", ANY_TIME))[:19]


def to_case(spec: Json, result: Json) -> Case:
    value = result.get("Value") or {}
    values = [value[key] for key in ("PastResolution", "FutureResolution") if key in value]
    values = values or (result.get("Resolution") or {}).get("values", [])
    readings = []
    for v in values:
        one = v.get("date") or v.get("value")
        readings.append(
            (day(v.get("startDate") or v.get("start") or one), day(v.get("endDate") or v.get("end") or one))
        )
    timex = value.get("Timex") or next((v.get("timex", "") for v in values), "")
    resolved = [reading for reading in readings if reading != (None, None)]
    return Case(
        spec["Input"], time_of(spec), result["Text"].strip(), timex, resolved, kind_of(result) == "daterange"
    )


def left_out(case: Case) -> str | None:
    """Why a case lies outside Sagwan's rules. This never looks at Sagwan's answer."""
    phrase = case.phrase.lower()
    if not case.readings:
        return "no days in the label"
    for a, b in re.findall(
        r"(?<![\d/.-])(\d\d?) ?[/.-] ?(\d\d?)(?= ?[/.,-] ?\d|$|[ -]+(?:to|and|\d))", phrase
    ):
        if (
            a != b
            and max(int(a), int(b)) <= 12
            and not re.search(r"^\d{4}|[가-힣]|\d ?- ?\d\d?,? [a-z]{3}", phrase)
        ):
            return "day and month could be swapped"
    said, starts = date.fromisoformat(case.at[:10]), [start for start, _ in case.readings if start]
    weekday = re.fullmatch(
        r"(on )?(last|previous|past) (\w+day|mon|tue|wed|thu|fri|sat|sun)|(지난|저번) ?.요일", phrase
    )
    if weekday and starts and (said - starts[0]).days > 7:
        return '"last Friday" read as that of last week'
    if (
        re.fullmatch(r"last [a-z]+|지난 \d+월", phrase)
        and case.is_range
        and (said - starts[0]).days > 400
        and "-" in case.timex
    ):
        return '"last September" read as that of last year'
    years = {day.year for reading in case.readings for day in reading if day}
    if not all(1500 <= year <= 2101 for year in years):
        return "year before 1500 or after 2100"
    if not case.is_range and any(int(year) not in years for year in re.findall(r"(\d{4})년", phrase)):
        return "label has another year than the sentence"
    if re.search(r"\w[-_/]" + re.escape(phrase) + r"[-_.]\w", case.sentence):
        return "inside a file name or an address"
    if re.fullmatch(
        r"\d\d?일|(this|이번) (\d+월(부터)?|\w+ber|january|february|march|april|may|june|july|august)", phrase
    ):
        behind = all((start.year, start.month) < (said.year, said.month) for start in starts)
        ahead = all(start > said for start in starts)
        if (behind and re.search(FUTURE, case.sentence)) or (ahead and re.search(PAST, case.sentence)):
            return "label against the sentence's tense"
    if not case.is_range and re.search(r"(안|내)[에로]?$", phrase):
        return '"within" labelled as its last day'
    return next((kind for kind, pattern in OTHER_RULES.items() if re.search(pattern, phrase)), None)


def agrees(case: Case, mark: Json) -> bool:
    first, last = date.fromisoformat(mark["from"]), date.fromisoformat(mark["to"])
    for start, end in case.readings:
        if start is None or end is None:
            # A lone "since" or "before" gives the period that it names.
            right = (start or end) in (first, last, last + DAY)
        elif not case.is_range:
            # "Two months ago" is a month here and a day in the labels.
            coarse = mark["precision"] in ("month", "year") and re.search(
                r"month|year|개월|달|년", case.phrase
            )
            right = first == last == start or bool(
                coarse and first <= start <= last and "XX" not in case.timex
            )
        elif case.timex.startswith("(") or mark["to"] == case.at[:10] and mark["precision"] == "range":
            # The labels end a range on its last day, on the day after, or where its last unit starts.
            quarter = last.replace(month=(last.month - 1) // 3 * 3 + 1, day=1)
            unit_starts = (
                (last.replace(day=1), quarter, date(last.year, 1, 1)) if (last + DAY).day == 1 else ()
            )
            right = first == start and end in (last, last + DAY, *unit_starts)
        else:
            right = (first, last + DAY) == (start, end)
        if right:
            return True
    return False


def marks(binary: Path, texts: list[tuple[str, str]]) -> list[list[Json]]:
    lines = "".join(json.dumps({"text": text, "at": at}) + "\n" for text, at in texts)
    run = subprocess.run(
        [binary, "dates", "--batch", "-"], input=lines.encode(), stdout=subprocess.PIPE, check=True
    )
    return [json.loads(line)["dates"] for line in run.stdout.splitlines()]


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


def score(specs: list[Json], binary: Path, show: bool) -> None:
    cases = [to_case(s, r) for s in specs for r in s["Results"] if kind_of(r) in ("date", "daterange")]
    total: Counter[str | None] = Counter()
    right: Counter[str | None] = Counter()
    for case, found in zip(cases, marks(binary, [(c.sentence, c.at) for c in cases]), strict=True):
        kind, agreed = left_out(case), any(agrees(case, mark) for mark in found)
        total[kind] += 1
        right[kind] += agreed
        if show and kind is None and not agreed:
            wanted = " ".join(f"{start}..{end}" for start, end in case.readings[-1:])
            print(
                "  wrong:",
                case.at[:10],
                case.sentence.replace(case.phrase, f"[{case.phrase}]"),
                wanted,
                described(found),
            )
    print("  right, within the rules:", share(right[None], total[None]))
    print("  right, of all day-level and longer:", share(right.total(), total.total()))
    for kind, count in total.most_common():
        if kind:
            print(f"  left out, {kind}: {count}")

    # A look-alike has no labelled date: nothing at all, or only a length of time, a habit or a time of day.
    alikes = [
        s for s in specs if all(kind_of(r) in ("duration", "set", "time", "timerange") for r in s["Results"])
    ]
    found_in = marks(binary, [(s["Input"], time_of(s)) for s in alikes])
    marked = [(s["Input"], found) for s, found in zip(alikes, found_in, strict=True) if found]
    if show:
        for sentence, found in marked:
            print("  marked:", sentence, described(found))
    print("  look-alikes marked:", share(len(marked), len(alikes)))


def described(found: list[Json]) -> str:
    return "-> " + "; ".join(f"{mark['text']} = {mark['from']}..{mark['to']}" for mark in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specs", type=Path, help="the folder that holds English/ and Korean/")
    parser.add_argument("binary", type=Path)
    parser.add_argument("--show", action="store_true", help="print each case that is wrong")
    args = parser.parse_args()
    for language in ("English", "Korean"):
        specs = list(read_specs(args.specs / language))
        if not specs:
            parser.error(f"no specifications in {args.specs / language}")
        print(language)
        score(specs, args.binary.resolve(), args.show)


if __name__ == "__main__":
    main()
