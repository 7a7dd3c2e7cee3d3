-- Who holds each collected card. `seq` is the entry of the player's stream that granted it.
create table card_holders (
    card_set text collate "C" not null,
    card text collate "C" not null,
    player text collate "C" not null,
    seq integer not null,
    primary key (card_set, card, player)
);
create index on card_holders (player);

-- A name without what keyboards disagree on. A node fills it in at its start wherever it is null.
alter table players add typed_name text collate "C";
create index on players (typed_name, id);
