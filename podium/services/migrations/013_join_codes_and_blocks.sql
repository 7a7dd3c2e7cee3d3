-- A row makes a match private. It stays after the start, so that a rematch is private too.
create table join_codes (
    id text collate "C" primary key,
    code text not null
);

create table blocks (
    player text collate "C" not null references players on delete cascade,
    blocked text collate "C" not null references players on delete cascade,
    primary key (player, blocked)
);
create index on blocks (blocked);
