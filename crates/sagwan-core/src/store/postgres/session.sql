-- A confirmed write is on the disk, and on the synchronous standbys. A stricter choice stands.
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';

-- A writer that has waited for its space's lock must see what the one before it wrote.
SET default_transaction_isolation = 'read committed';

-- A frozen client does not keep a space locked.
SET idle_in_transaction_session_timeout = '60s';

-- Every query is a walk along one index. Spaces differ in size a millionfold, so estimates would mislead.
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SET enable_sort = off;
SET jit = off;
SET max_parallel_workers_per_gather = 0;

-- A promotion or a recovery to an earlier time starts a new timeline, on which a record's number may be used again.
-- It goes into each space's epoch. A standby, and a server that hides its log, do without.
DO $$ BEGIN
    PERFORM set_config('sagwan.timeline', ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint::text, false);
EXCEPTION WHEN OTHERS THEN
    PERFORM set_config('sagwan.timeline', '0', false);
END $$;
