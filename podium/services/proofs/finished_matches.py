"""Walks the finished matches in the order that they ended, a page at a time."""

from collections.abc import AsyncIterator

from podium.domain.records import Record
from podium.projections import match_list
from podium.projections.match_list import Ending
from podium.projections.projection import Connection
from podium.services.proofs import log_tree
from podium.services.runtime.database import Database

_PAGE = 200
_AFTER_EVERY_INSTANT = "A"


class FinishedFilter(Record, frozen=True):
    """A match that ended at `since` is wanted, and one that ended at `until` is not.

    With `after`, matches come in the order of their last entries' positions, and not of time.
    """

    game: str | None = None
    player: str | None = None
    since: str | None = None
    until: str | None = None
    after: int | None = None


async def finished_matches(
    database: Database, wanted: FinishedFilter, last_position: int
) -> AsyncIterator[list[Ending]]:
    """What no index finds is picked out of each page, so a page can be empty."""
    since, before = wanted.since or "", wanted.until or _AFTER_EVERY_INSTANT
    after = Ending(at=since, position=wanted.after or 0, match="")
    while True:
        async with database.connection() as connection:
            page = await _page(connection, wanted, after, before, last_position)
            if not page:
                return
            after, page = page[-1], [ending for ending in page if since <= ending.at < before]
            if wanted.game is not None:
                ids = await match_list.of_game(connection, [e.match for e in page], wanted.game)
                page = [ending for ending in page if ending.match in ids]
        yield page


async def _page(
    connection: Connection, wanted: FinishedFilter, after: Ending, before: str, until: int
) -> list[Ending]:
    player, position = wanted.player, after.position
    if wanted.after is not None and player:
        return await match_list.endings_past(connection, player, position, until, _PAGE)
    if wanted.after is not None:
        return await log_tree.endings_past(connection, position, until, _PAGE)
    if player:
        return await match_list.endings_of(
            connection, player, after=after, before=before, until=until, limit=_PAGE
        )
    return await log_tree.endings(connection, after=after, before=before, until=until, limit=_PAGE)
