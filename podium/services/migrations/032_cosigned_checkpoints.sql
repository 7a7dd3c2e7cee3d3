-- Each log's newest checkpoint with cosignatures, and any older one that has a witness it lacks.
create table cosigned_checkpoints (
    -- The log's verifier key.
    key text not null,
    size bigint not null,
    note text not null,
    witnesses text[] not null,
    primary key (key, size)
);

-- Nodes take turns at asking the witnesses, so that all of them are sent the same checkpoint.
create table witness_rounds (
    log text primary key,
    next_at timestamptz not null default '-infinity'
);
insert into witness_rounds (log) values ('matches'), ('records');
