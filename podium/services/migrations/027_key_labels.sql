-- A signing key is in the ledger. Its label is personal, so it is kept where it can be erased.
create table key_labels (
    player text collate "C" not null references players on delete cascade,
    public_key text collate "C" not null,
    label text not null,
    primary key (player, public_key)
);
