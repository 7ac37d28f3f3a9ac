-- A writer that has waited for its space's lock must see what the one before it wrote.
BEGIN ISOLATION LEVEL READ COMMITTED;
-- Every query is a walk along one index. Spaces differ in size a millionfold, so estimates would mislead.
SET LOCAL enable_seqscan = off;
SET LOCAL enable_bitmapscan = off;
SET LOCAL enable_sort = off;
SET LOCAL jit = off;
SET LOCAL max_parallel_workers_per_gather = 0;
