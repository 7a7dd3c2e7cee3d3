-- This is no part of `terms`, since those who ask for a fair deal also meet those who do not.
alter table queue_entries add column ready_seconds smallint;
