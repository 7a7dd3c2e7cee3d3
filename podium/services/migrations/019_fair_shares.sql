-- Whose work it is. Owners take turns in the unattended lane.
alter table due_work add owner text collate "C" not null default '';

-- What each network has spent lately, as the time by which it will have earned all of it back.
-- A crash may empty the table, which only makes every budget whole.
create unlogged table budgets (
    key bytea primary key,
    whole_at timestamptz not null
);
