create index on log_leaves (position) where kind = 'ended';
