"""Chooses what to restore of a dump. The server that it came from may have added to it.

A managed server installs extensions such as pg_stat_statements, which only a superuser may create.
Podium needs none, so they are left out if they would stop the restore, with all that rests on them.
"""

import re
from typing import NamedTuple

import asyncpg

from podium.projections.projection import Connection

# This is an item of `pg_restore --list --verbose`: its number, what it is, and what it rests on.
_ITEM = re.compile(r"^(\d+); \d+ \d+ (.*?) *$(?:\n;\tdepends on:(.*))?", re.MULTILINE)
_EXTENSION = "EXTENSION - "
# These are never restored: a copy must not feed, or feed on, the original's replicas.
_NEVER = ("COMMENT ", "ACL ", "DEFAULT ACL ", "SECURITY LABEL ", "PUBLICATION ", "SUBSCRIPTION ")


class Selection(NamedTuple):
    wanted: list[str]
    left_out: list[str]


async def select_items(connection: Connection, listing: str) -> Selection:
    items = [item for item in _ITEM.findall(listing) if not item[1].startswith(_NEVER)]
    barred = {number for number, title, _ in items if not await _allowed(connection, title)}
    while more := {n for n, _, needs in items if barred.intersection(needs.split())} - barred:
        barred |= more
    return Selection(
        wanted=[number for number, _, _ in items if number not in barred],
        left_out=[title for number, title, _ in items if number in barred],
    )


async def _allowed(connection: Connection, title: str) -> bool:
    if title.startswith("EVENT TRIGGER "):
        return bool(await connection.fetchval("select current_setting('is_superuser')::boolean"))
    if not title.startswith(_EXTENSION):
        return True
    name = await connection.fetchval("select quote_ident($1)", title.removeprefix(_EXTENSION))
    trial = connection.transaction()
    await trial.start()
    try:
        await connection.execute(f"create extension if not exists {name} cascade")
    except asyncpg.PostgresError:
        return False
    finally:
        await trial.rollback()
    return True
