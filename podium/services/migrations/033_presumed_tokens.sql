-- An action may be decided before its token is looked up, and then its commit makes the check.
-- This takes the hashes that a batch's entries expect, on their way to `append_entries`. Where an
-- entry's token may not play, or a name that its reply would show may have changed, it gives an
-- empty hash instead. No stream ends with one, so that write loses.
create function expected_if_upheld(expected bytea[], token_ids text[], name_counts bigint[])
returns bytea[]
language plpgsql stable
-- Plans made while the tables were small must stay good when they are large.
set enable_seqscan = off
set plan_cache_mode = force_generic_plan
as $$
begin
    return array(
        select case
            when n.token_id is null then n.hash
            when n.name_count = (select total from name_changes) and (
                select 'play' = any (t.scopes) and coalesce(t.expires_at > now(), true)
                    and (select true from bans where player = t.player) is null
                from tokens t where t.id = n.token_id
            ) then n.hash
            else ''
        end
        from unnest(expected, token_ids, name_counts) with ordinality
            as n(hash, token_id, name_count, place)
        order by n.place
    );
end $$;
