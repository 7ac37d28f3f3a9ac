-- Turns an empty Sagwan database into a coordinator, whose tables are hash partitions by space on every foreign
-- server that it has. Each worker must have Sagwan's tables already. docs/postgres.md has the steps.
DO $$
DECLARE
    workers name[] := ARRAY(SELECT srvname FROM pg_foreign_server ORDER BY srvname);
    parent text;
BEGIN
    IF cardinality(workers) = 0 THEN
        RAISE 'there is no foreign server: create one for each worker first';
    END IF;
    IF EXISTS (SELECT FROM sagwan_spaces) OR EXISTS (SELECT FROM sagwan_settings) THEN
        RAISE 'this store is not empty: shard a new database, then copy the store into it';
    END IF;
    FOREACH parent IN ARRAY ARRAY['sagwan_spaces', 'sagwan_records', 'sagwan_links', 'sagwan_removals',
                                  'sagwan_vectors', 'sagwan_settings'] LOOP
        EXECUTE format('ALTER TABLE %I RENAME TO sagwan_unsharded', parent);
        EXECUTE format('CREATE TABLE %I (LIKE sagwan_unsharded) PARTITION BY HASH (space)', parent);
        DROP TABLE sagwan_unsharded;
        FOR place IN 1..cardinality(workers) LOOP
            EXECUTE format(
                'CREATE FOREIGN TABLE %I PARTITION OF %I FOR VALUES WITH (MODULUS %s, REMAINDER %s) '
                'SERVER %I OPTIONS (table_name %L, batch_size ''500'', fetch_size ''1024'')',
                parent || '_' || place, parent, cardinality(workers), place - 1, workers[place], parent);
        END LOOP;
    END LOOP;
END $$;
