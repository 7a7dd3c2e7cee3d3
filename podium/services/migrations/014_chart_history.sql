-- The charts are made again from the ledger, which fills the new columns and tables.
truncate chart_rows, chart_counts;
update checkpoints set position = 0 where projection = 'charts';
-- Without this table, a node that knows only the first chart rules cannot write to the charts.
drop table chart_seats;

alter table chart_rows
    add rivals text[] not null default '{}',
    add provisional boolean not null default true;
create index on chart_rows (game, (-points), player) where not provisional;
create index on chart_rows (game, (-rating), player) where not provisional;
create index on chart_rows (player);

-- The players whom a ruling has taken off the charts. Their rows are kept up, and not shown.
create table chart_absentees (player text collate "C" primary key);

-- Each match that counts, so that the ratings after a voided one can be worked out again.
create table chart_finishes (
    position bigint primary key,
    match text collate "C" not null unique,
    game text collate "C" not null,
    finished_at text not null,
    finish text not null
);
create index on chart_finishes (game, position);

-- What each such match did to each of its players. `before` is their whole tally, as JSON.
create table chart_steps (
    player text collate "C" not null,
    before text not null,
    match text collate "C" not null,
    game text collate "C" not null,
    finished_at text not null,
    place integer not null,
    points bigint not null,
    rating bigint not null,
    change bigint not null,
    position bigint not null,
    primary key (position, player)
);
create index on chart_steps (player, position);
create index on chart_steps (player, game, position);

create table chart_state (
    only_row boolean primary key default true check (only_row),
    rules integer not null,
    -- True while version 1 of the chart rules, with no rulings, would give the same charts.
    as_by_rules_1 boolean not null
);

-- Lets a projection read more of a finished match than its milestones. That never changes.
create function entry_bodies(streams text[], last_seq integer)
returns table (of_stream text, its_seq integer, its_body text)
language sql stable as $$
    select stream, seq, body from entries where stream = any (streams) and seq <= last_seq
$$;
