create table webhooks (
    id text collate "C" primary key,
    player text collate "C" not null references players on delete cascade,
    -- Whoever loses their token, by signing out or by its revocation, is told nothing more.
    token text collate "C" not null references tokens (id) on delete cascade,
    url text not null,
    events text[] not null,
    -- It signs every message, so it cannot be kept as a hash.
    secret text not null,
    -- The ledger's last position when it was made. It is told only of later entries.
    since bigint not null,
    -- Its last attempt failed or was slow, so it waits in a lane apart from the others.
    troubled boolean not null default false,
    tried_at timestamptz not null default '-infinity',
    created_at timestamptz not null default now()
);
create index on webhooks (player);
create index on webhooks (token);

-- What has yet to be delivered. `player` is whom the message is about.
create table webhook_messages (
    id text collate "C" primary key,
    webhook text collate "C" not null references webhooks on delete cascade,
    player text collate "C" not null,
    type text not null,
    body bytea not null,
    failures integer not null default 0,
    due_at timestamptz not null default now(),
    created_at timestamptz not null default now()
);
create index on webhook_messages (due_at);
create index on webhook_messages (webhook, due_at);

create table webhook_attempts (
    webhook text collate "C" not null references webhooks on delete cascade,
    number bigint generated always as identity,
    attempt text not null,
    primary key (webhook, number)
);
