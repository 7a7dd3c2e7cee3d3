"""Walks the finished matches in the order that they ended, a page at a time."""

from collections.abc import AsyncIterator
from functools import partial

from podium.domain.records import Record
from podium.projections import match_list
from podium.projections.match_list import Ending
from podium.services.proofs import log_tree
from podium.services.runtime.database import Database

_PAGE = 200
_AFTER_EVERY_INSTANT = "A"


class FinishedFilter(Record, frozen=True):
    """A match that ended at `since` is wanted, and one that ended at `until` is not."""

    game: str | None = None
    player: str | None = None
    since: str | None = None
    until: str | None = None


async def finished_matches(
    database: Database, wanted: FinishedFilter, last_position: int
) -> AsyncIterator[str]:
    """Yields their ids. The game is picked out of each page, so that no query reads more."""
    endings = (
        partial(match_list.endings_of, player=wanted.player) if wanted.player else log_tree.endings
    )
    after = Ending(at=wanted.since or "", position=0, match="")
    before = wanted.until or _AFTER_EVERY_INSTANT
    while True:
        async with database.connection() as connection:
            page = await endings(
                connection, after=after, before=before, until=last_position, limit=_PAGE
            )
            if not page:
                return
            ids = [ending.match for ending in page]
            if wanted.game is not None:
                ids = await match_list.of_game(connection, ids, wanted.game)
        for match_id in ids:
            yield match_id
        after = page[-1]
