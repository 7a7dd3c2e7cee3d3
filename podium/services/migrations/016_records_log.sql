-- The second public log, for the kinds of leaf that the first cannot take.
create table record_leaves (like log_leaves including indexes);
create table record_subtrees (like log_subtrees including indexes);
create table record_state (like log_state including all);

create trigger append_only before update or delete or truncate on record_leaves
    for each statement execute function refuse_change();
create trigger append_only before update or delete or truncate on record_subtrees
    for each statement execute function refuse_change();

-- No earlier entry has a leaf in this log.
insert into record_state (position) select coalesce(max(position), 0) from entries;
