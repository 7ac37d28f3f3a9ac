-- Format 2 has new kinds of records, which need no new table, and the basis "undated" (3).
--
-- Format 1 gave an imported entry with no date the clock's time (2), as it did a live one. Of the entries with a
-- batch, only an early turn is live. It comes through the hook or the library, whose imports have dates or the
-- channel "import".
UPDATE records SET said_basis = 3
WHERE kind = 0 AND said_basis = 2 AND batch IS NOT NULL AND channel NOT IN ('hook', 'library');
