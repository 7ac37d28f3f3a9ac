-- Times are microseconds since 1970. Kinds, sources and bases are the codes in store/row.rs.

CREATE TABLE spaces (
    space      INTEGER PRIMARY KEY,
    name       TEXT NOT NULL UNIQUE,
    epoch      INTEGER NOT NULL,
    seq        INTEGER NOT NULL DEFAULT 0,
    removals   INTEGER NOT NULL DEFAULT 0,
    entries    INTEGER NOT NULL DEFAULT 0,
    erasures   INTEGER NOT NULL DEFAULT 0,
    written_at INTEGER NOT NULL DEFAULT 0
) STRICT;

-- All that an erasure must destroy: the bodies of records, and vectors. When SQLite rebalances a tree it leaves
-- copies of the rows that it moved, which secure_delete never clears. It rebalances only after a delete, or when
-- a page other than the last overflows. So rows are only appended here, and emptied but never deleted.
CREATE TABLE contents (
    content INTEGER PRIMARY KEY,
    bytes   BLOB,
    unknown BLOB
) STRICT;

CREATE TABLE records (
    space       INTEGER NOT NULL,
    seq         INTEGER NOT NULL,
    id          BLOB NOT NULL,
    kind        INTEGER NOT NULL,
    source      INTEGER NOT NULL,
    said        INTEGER NOT NULL,
    said_nanos  INTEGER NOT NULL,
    said_offset INTEGER NOT NULL,
    said_basis  INTEGER NOT NULL,
    stored      INTEGER NOT NULL,
    channel     TEXT NOT NULL,
    batch       TEXT,
    content     INTEGER NOT NULL,
    text_bytes  INTEGER NOT NULL,
    -- 16-bit hashes, which let a filter pass over a record without reading it and are too short to reveal a name.
    batch_tag   INTEGER,
    speaker_tag INTEGER,
    session_tag INTEGER,
    scope_tag   INTEGER,
    PRIMARY KEY (space, seq)
) STRICT, WITHOUT ROWID;

CREATE UNIQUE INDEX records_by_id ON records (space, id);
CREATE INDEX records_but_entries ON records (space, seq, kind) WHERE kind != 0;
CREATE INDEX entries_by_time
    ON records (space, said, seq, kind, source, stored, batch_tag, speaker_tag, session_tag, scope_tag)
    WHERE kind = 0;

-- Record `seq` cites, or replaces, the record whose id is `target`.
CREATE TABLE links (
    space  INTEGER NOT NULL,
    target BLOB NOT NULL,
    seq    INTEGER NOT NULL,
    PRIMARY KEY (space, target, seq)
) STRICT, WITHOUT ROWID;

CREATE INDEX links_by_seq ON links (space, seq);

-- Record `seq` was the space's removal of this number, counted from 1.
CREATE TABLE removals (
    space  INTEGER NOT NULL,
    number INTEGER NOT NULL,
    seq    INTEGER NOT NULL,
    PRIMARY KEY (space, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE vectors (
    space   INTEGER NOT NULL,
    seq     INTEGER NOT NULL,
    model   TEXT NOT NULL,
    content INTEGER NOT NULL,
    PRIMARY KEY (space, seq, model)
) STRICT, WITHOUT ROWID;

-- Space 0 is the store's own part.
CREATE TABLE settings (
    space INTEGER NOT NULL,
    name  TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (space, name)
) STRICT, WITHOUT ROWID;
