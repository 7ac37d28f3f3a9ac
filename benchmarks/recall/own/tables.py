"""Reads the files under data/, and fills in their templates.

`== name` opens a section, `#` opens a comment, and ` | ` parts the columns of a row.
"""

import re
from functools import cache
from pathlib import Path
from random import Random

Rows = list[list[str]]

HANGUL = range(0xAC00, 0xD7A4)
FINALS = 28


@cache
def sections(file: str) -> dict[str, Rows]:
    found: dict[str, Rows] = {}
    rows: Rows = []
    for line in (Path(__file__).parent / "data" / f"{file}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            rows = found.setdefault(line[3:], [])
        elif line and not line.startswith("#"):
            rows.append(line.split(" | "))
    return found


def cells(file: str, section: str) -> list[str]:
    return [cell for row in sections(file)[section] for cell in row]


def fill(template: str, file: str, random: Random, bound: dict[str, str]) -> str:
    """Expands a template.

    `{a/b}` is either text. `<name>` is a cell of the file's section of that name (`<name2>` is a second draw);
    it is kept in `bound`, so a reply can repeat it. `[은/는]` is the particle that suits the syllable before it.
    """

    def slot(found: re.Match[str]) -> str:
        name = found[1]
        if name not in bound:
            choices = cells(file, name.rstrip("0123456789"))
            bound[name] = random.choice([cell for cell in choices if cell not in bound.values()])
        return bound[name]

    def particle(found: re.Match[str]) -> str:
        code = ord(found[1])
        closed = code in HANGUL and (code - HANGUL.start) % FINALS > 0
        return found[1] + (found[2] if closed else found[3])

    text = re.sub(r"\{([^{}]*/[^{}]*)\}", lambda found: random.choice(found[1].split("/")), template)
    text = re.sub(r"<([a-z]+\d?)>", slot, text)
    return re.sub(r"(.)\[([가-힣]*)/([가-힣]*)\]", particle, text)
