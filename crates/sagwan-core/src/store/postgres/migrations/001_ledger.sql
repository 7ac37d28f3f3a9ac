-- Every table but the first leads its keys with `space`, a 16-byte hash of the space's name, and no statement
-- joins two spaces, so the tables can be sharded by it. Text is bytea, since `text` cannot hold NUL and depends
-- on the database's encoding. Times are microseconds since 1970. Codes and tags are those of store/row.rs.

CREATE TABLE sagwan_format (
    version integer PRIMARY KEY,
    -- Names this store's cache folder on each machine.
    name    text NOT NULL
);

INSERT INTO sagwan_format VALUES (0, md5(random()::text || clock_timestamp()::text));

CREATE TABLE sagwan_spaces (
    space      bytea PRIMARY KEY,
    name       bytea NOT NULL,
    -- As much of the name as an index can hold.
    name_start bytea NOT NULL,
    epoch      bigint NOT NULL,
    seq        bigint NOT NULL,
    removals   bigint NOT NULL,
    entries    bigint NOT NULL,
    erasures   bigint NOT NULL,
    written_at bigint NOT NULL
) WITH (fillfactor = 80);

CREATE INDEX sagwan_spaces_by_name ON sagwan_spaces (name_start);

CREATE TABLE sagwan_records (
    seq         bigint NOT NULL,
    said        bigint NOT NULL,
    stored      bigint NOT NULL,
    said_offset integer NOT NULL,
    text_bytes  integer NOT NULL,
    kind        smallint NOT NULL,
    source      smallint NOT NULL,
    said_nanos  smallint NOT NULL,
    said_basis  smallint NOT NULL,
    batch_tag   smallint,
    speaker_tag smallint,
    session_tag smallint,
    scope_tag   smallint,
    space       bytea NOT NULL,
    id          bytea NOT NULL,
    channel     bytea NOT NULL,
    batch       bytea,
    body        bytea NOT NULL,
    unknown     bytea,
    PRIMARY KEY (space, seq)
);

CREATE UNIQUE INDEX sagwan_records_by_id ON sagwan_records (space, id);
CREATE INDEX sagwan_records_but_entries ON sagwan_records (space, seq) WHERE kind <> 0;
CREATE INDEX sagwan_entries_by_time ON sagwan_records (space, said, seq) WHERE kind = 0;

-- Record `seq` cites, or replaces, the record whose id is `target`.
CREATE TABLE sagwan_links (
    space  bytea NOT NULL,
    target bytea NOT NULL,
    seq    bigint NOT NULL,
    PRIMARY KEY (space, target, seq)
);

CREATE INDEX sagwan_links_by_seq ON sagwan_links (space, seq);

-- Record `seq` was the space's removal of this number, counted from 1.
CREATE TABLE sagwan_removals (
    space  bytea NOT NULL,
    number bigint NOT NULL,
    seq    bigint NOT NULL,
    PRIMARY KEY (space, number)
);

CREATE TABLE sagwan_vectors (
    space bytea NOT NULL,
    seq   bigint NOT NULL,
    model bytea NOT NULL,
    bytes bytea NOT NULL,
    PRIMARY KEY (space, seq, model)
);

-- The empty space is the store's own part. `slot` is a hash of the name, which may be too long for an index.
CREATE TABLE sagwan_settings (
    space bytea NOT NULL,
    slot  bytea NOT NULL,
    name  bytea NOT NULL,
    value bytea NOT NULL,
    PRIMARY KEY (space, slot)
);

-- Statistics hold samples of a column, which would outlive an erasure. Those of `space` would also tell the
-- planner that a new space has one row, for which any index will do, while an import gives it a million.
ALTER TABLE sagwan_spaces ALTER name SET STATISTICS 0, ALTER name_start SET STATISTICS 0;
ALTER TABLE sagwan_records
    ALTER space SET STATISTICS 0, ALTER body SET STATISTICS 0, ALTER unknown SET STATISTICS 0;
ALTER TABLE sagwan_links ALTER space SET STATISTICS 0;
ALTER TABLE sagwan_vectors ALTER space SET STATISTICS 0, ALTER bytes SET STATISTICS 0;
ALTER TABLE sagwan_settings ALTER value SET STATISTICS 0;
