-- A name is no part of the ledger, so that it can be changed, and goes with its author's account.
create table championship_names (
    championship text collate "C" primary key,
    creator text collate "C" not null references players on delete cascade,
    name text not null
);
create index on championship_names (creator);
