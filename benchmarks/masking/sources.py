"""Real source code, in which anything that is masked counts as a false alarm."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from .samples import is_held_out

SUFFIX = re.compile(r"\.(c|cfg|[cm]?js|go|h|html|ini|json|md|pyi?|rs|rst|sh|toml|ts|ya?ml)")
LARGEST_FILE = 200_000


def sources(folder: Path, held_out: bool, most_bytes: int) -> Iterator[str]:
    """Files from all over `folder`. Each of its children, such as a package, is held out whole or not at all."""
    names = [path.relative_to(folder) for path in folder.rglob("*") if SUFFIX.fullmatch(path.suffix)]
    names = [name for name in names if is_held_out(name.parts[0]) == held_out]
    for name in sorted(names, key=lambda name: (zlib.crc32(name.as_posix().encode()), name)):
        path = folder / name
        if not path.is_file() or path.stat().st_size > LARGEST_FILE:
            continue
        text = path.read_text("utf-8", errors="replace")
        most_bytes -= len(text.encode())
        if most_bytes < 0:
            return
        if text.strip() and "\0" not in text:
            yield text
