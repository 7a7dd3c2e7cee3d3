-- What a name looks like. It is not unique, since names that were registered without it may look
-- alike and are kept. A node fills it in at its start wherever it is null.
alter table players add likenesses text[] collate "C";
create index on players using gin (likenesses) with (fastupdate = off);
create index on players (id) where likenesses is null;
