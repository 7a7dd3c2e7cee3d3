"""A statistics site's store: brings a DuckDB file up to date with a server's feed.

    pip install duckdb
    python keep_statistics.py SERVER FILE

Run it as often as you like. Each run fetches only what is new, and may be stopped at any moment.
"""

import sys

import duckdb
import msgspec

from podium.client import Client, Refused

SCHEMA = """
create table if not exists items (position bigint, hash text, item json);
create table if not exists content (digest text, body json);
create or replace view events as
    select position, item->>'stream' as stream, event->>'type' as type, event
    from (select *, unnest(item->'$.events[*]') as event from items);
create or replace view matches as
    select stream, event->>'game' as game, json_array_length(event, 'seats') as seats,
        event->>'$.content.track' as track
    from events where type = 'match.created' and split_part(stream, ':', 2) not in (
        select event->>'match' from events where type = 'ruling.match_voided');
"""


def as_json(value):
    return msgspec.json.encode(value).decode()


def resume_after(podium, db):
    """A failover or a restore can replace the newest entries, and then the file starts again."""
    position, known = db.execute(
        "select max(position), arg_max(hash, position) from items"
    ).fetchone()
    if position is None:
        return 0
    try:
        if [item.hash for item in next(podium.feed.pages(position - 1)).items[:1]] == [known]:
            return position
    except Refused as refusal:
        # The server answers 400 to a position past the end of its ledger.
        if refusal.status != 400:
            raise
    db.execute("truncate items")
    return 0


server, file = sys.argv[1:]
with Client(server) as podium, duckdb.connect(file) as db:
    db.execute(SCHEMA)
    added = 0
    for page in podium.feed.pages(resume_after(podium, db)):
        db.execute(
            "insert into items select item->>'position', item->>'hash', item"
            " from (select unnest(?::json->'$[*]') as item)",
            [as_json(page.items)],
        )
        added += len(page.items)
    new_tracks = (
        "select track from matches where track is not null except select digest from content"
    )
    for (digest,) in db.execute(new_tracks).fetchall():
        body = as_json(podium.games.content(digest))
        db.execute("insert into content values (?, ?)", [digest, body])
print(f"Added {added} entries to {file}.")
