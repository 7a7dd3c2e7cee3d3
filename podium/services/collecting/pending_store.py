"""The table of cards that discreet check-ins have earned, and that the ledger does not hold yet."""

from collections.abc import Sequence
from datetime import datetime

from podium.domain.collecting.collection import CardsGranted
from podium.domain.ledger.instants import instant
from podium.domain.replies.collecting import PendingCard
from podium.projections.projection import Connection
from podium.services.accounts.bans import is_banned
from podium.services.runtime.database import Database


async def add(
    connection: Connection, player: str, grant: CardsGranted, publish_at: datetime
) -> tuple[str, ...]:
    """Returns those of the cards that were not waiting already."""
    rows = await connection.fetch(
        "insert into pending_cards select $1, $2, unnest($3::text[]), $4, $5, $6"
        " on conflict do nothing returning card",
        player,
        grant.set,
        grant.cards,
        grant.site,
        grant.content,
        publish_at,
    )
    return tuple(row[0] for row in rows)


async def of_player(
    database: Database, player: str, due_by: datetime | None = None
) -> list[PendingCard]:
    """In order of the sites' ids, which says nothing of the order of the visits."""
    rows = await database.fetch(
        "select card_set, card, site, content, publish_at from pending_cards"
        " where player = $1 and publish_at <= coalesce($2, publish_at)"
        " order by site, card_set, content, card",
        player,
        due_by,
    )
    return [PendingCard(row[0], row[1], row[2], row[3], instant(row[4])) for row in rows]


async def players_due(database: Database, moment: datetime) -> list[str]:
    """A banned player's cards wait until the ban is lifted."""
    query = (
        "select distinct player from pending_cards"
        f" where publish_at <= $1 and not {is_banned('pending_cards.player')} order by player"
    )
    return [row[0] for row in await database.fetch(query, moment)]


async def remove(connection: Connection, player: str, cards: Sequence[tuple[str, str]]) -> None:
    """Each card is given as its set and its id."""
    await connection.executemany(
        "delete from pending_cards where player = $1 and card_set = $2 and card = $3",
        [(player, *card) for card in cards],
    )


async def remove_all(connection: Connection, player: str) -> int:
    query = "delete from pending_cards where player = $1 returning card"
    return len(await connection.fetch(query, player))
