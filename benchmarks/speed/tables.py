"""Direct access to the tables that docs/format.md describes, for stores that take too long to fill otherwise."""

import random
import sqlite3
import struct
from contextlib import closing
from pathlib import Path

DIMENSIONS = 384
# A stored vector is a little-endian 32-bit scale, then a signed byte for each dimension.
VECTOR_BYTES = 4 + DIMENSIONS
# Makes a unit vector of uniformly random signed bytes, whose root mean square is 74.
SCALE = struct.pack("<f", 1 / (74 * DIMENSIONS**0.5))


def connect(store: Path, mode: str = "rw") -> sqlite3.Connection:
    return sqlite3.connect(f"{(store / 'ledger.db').absolute().as_uri()}?mode={mode}", uri=True)


def model_key(store: Path) -> str:
    """The name under which a store with one model keeps its vectors."""
    with closing(connect(store, "ro")) as tables:
        [(key,)] = tables.execute("SELECT DISTINCT model FROM vectors")
    return str(key)


def vectors(store: Path, key: str) -> list[bytes]:
    with closing(connect(store, "ro")) as tables:
        found = tables.execute(
            "SELECT bytes FROM vectors JOIN contents USING (content) WHERE model = ?", (key,)
        )
        return [
            entry[at : at + VECTOR_BYTES] for (entry,) in found for at in range(0, len(entry), VECTOR_BYTES)
        ]


def invent_vectors(store: Path, key: str) -> None:
    """Gives each record a random vector. One is enough, since a generated entry is one passage."""
    chance = random.Random(0)
    with closing(connect(store)) as tables, tables:
        (last,) = tables.execute("SELECT max(content) FROM contents").fetchone()
        bodies = tables.execute("SELECT content FROM records ORDER BY content").fetchall()
        invented = ((last + body, SCALE + chance.randbytes(DIMENSIONS)) for (body,) in bodies)
        tables.executemany("INSERT INTO contents (content, bytes) VALUES (?, ?)", invented)
        tables.execute("INSERT INTO vectors SELECT space, seq, ?, ? + content FROM records", (key, last))


def clone_space(store: Path, name: str, copies: int) -> None:
    """Adds the spaces NAME-0, NAME-1 and so on, each with its own copy of NAME's entries."""
    with closing(connect(store)) as tables, tables:
        tables.row_factory = sqlite3.Row
        space = tables.execute("SELECT * FROM spaces WHERE name = ?", (name,)).fetchone()
        records = tables.execute("SELECT * FROM records WHERE space = ?", (space["space"],)).fetchall()

        def insert(table: str, row: sqlite3.Row, **changes: object) -> int | None:
            values = list((dict(row) | changes).values())
            return tables.execute(
                f"INSERT INTO {table} VALUES ({','.join('?' * len(values))})", values
            ).lastrowid

        copy_body = "INSERT INTO contents (bytes) SELECT bytes FROM contents WHERE content = ?"
        for number in range(copies):
            key = insert("spaces", space, space=None, name=f"{name}-{number}")
            for record in records:
                body = tables.execute(copy_body, (record["content"],)).lastrowid
                insert("records", record, space=key, content=body)
