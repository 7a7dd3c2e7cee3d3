-- A retired id keeps its row, so that the next start does not seed it again.
alter table catalogue add column retired boolean not null default false;
