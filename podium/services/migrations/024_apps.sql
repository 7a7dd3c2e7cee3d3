create table apps (
    id text collate "C" primary key,
    owner text collate "C" not null references players on delete cascade,
    name text not null,
    redirect_uris text[] not null,
    created_at timestamptz not null default now()
);
create index on apps (owner);

alter table tokens
    add column expires_at timestamptz,
    add column last_used_at timestamptz,
    add column app text collate "C" references apps on delete cascade;
create index on tokens (expires_at) where expires_at is not null;
create index on tokens (app, player) where app is not null;

-- A code goes with the token that consented, so signing a device out also cancels what it allowed.
create table authorization_codes (
    hash bytea primary key,
    app text collate "C" not null references apps on delete cascade,
    player text collate "C" not null,
    consenting_token text collate "C" not null references tokens (id) on delete cascade,
    scopes text[] not null,
    redirect_uri text,
    code_challenge text not null,
    token_expires_at timestamptz not null,
    expires_at timestamptz not null,
    issued_token text collate "C"
);
create index on authorization_codes (consenting_token, expires_at);
create index on authorization_codes (app);
