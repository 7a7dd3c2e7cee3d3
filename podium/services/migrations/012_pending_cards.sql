-- The cards of discreet check-ins, until they enter the ledger. The time of the visit is not kept.
create table pending_cards (
    player text collate "C" not null references players on delete cascade,
    card_set text collate "C" not null,
    card text collate "C" not null,
    site text collate "C" not null,
    -- The digest of the card set by which the visit was judged.
    content text collate "C" not null,
    publish_at timestamptz not null,
    primary key (player, card_set, card)
);
create index on pending_cards (publish_at);
