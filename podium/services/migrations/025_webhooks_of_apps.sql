-- An app's webhook lasts as long as the app, and not as the token that made it.
alter table webhooks
    add column app text collate "C" unique references apps on delete cascade,
    alter column token drop not null,
    add check ((token is null) <> (app is null));
