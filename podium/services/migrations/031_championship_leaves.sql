-- The second log reads the ledger again from its first championship, to give each its leaves.
update record_state set position = least(
    position, (select min(position) - 1 from entries where stream like 'championship:%')
);
