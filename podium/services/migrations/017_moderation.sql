create table bans (
    player text collate "C" primary key references players on delete cascade
);

create table reset_codes (
    player text collate "C" primary key references players on delete cascade,
    hash bytea not null,
    expires_at timestamptz not null
);

-- What operators have done to an account. Only they read it, and erasure takes it.
create table moderation_notes (
    player text collate "C" not null references players on delete cascade,
    at timestamptz not null default clock_timestamp(),
    action text not null,
    reason text
);
create index on moderation_notes (player, at);

-- The first release knows nothing of bans, join codes or later chart rules, so it may not write.
-- Its connections, and no others, are named `podium`. It answers this error with 503.
create function refuse_old_node() returns trigger language plpgsql as $$
begin
    raise exception 'This database belongs to a newer Podium: upgrade this node.'
        using errcode = 'read_only_sql_transaction';
end $$;

do $$
declare
    name text;
begin
    foreach name in array array[
        'queue_entries', 'rematches', 'last_visits', 'registrations', 'tickets', 'tokens',
        'players', 'erasures', 'checkpoints', 'log_state', 'log_leaves', 'log_subtrees',
        'match_list', 'match_players', 'podiums', 'chart_rows', 'chart_counts',
        'championships', 'championship_standings', 'championship_players', 'championship_matches',
        'content', 'catalogue', 'installation', 'presence', 'presence_leases',
        'entries', 'idempotency', 'due_work'
    ] loop
        execute format(
            'create trigger fence before insert or update or delete or truncate on %I'
            ' for each statement when (current_setting(''application_name'') = ''podium'')'
            ' execute function refuse_old_node()', name);
    end loop;
end $$;
