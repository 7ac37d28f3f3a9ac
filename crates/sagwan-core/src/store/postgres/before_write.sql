-- A frozen client does not keep a space locked.
SET LOCAL idle_in_transaction_session_timeout = '60s';
-- A confirmed write is on the disk, and on the synchronous standbys. A stricter choice stands.
SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';
