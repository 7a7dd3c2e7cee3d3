"""Who holds each collected card. A pending card is not in the ledger, so it never gets here."""

from collections.abc import Sequence

from podium.domain.collecting.collection import CardsGranted
from podium.domain.ledger.entry import stream_id
from podium.domain.rulings.rulings import CardsRevoked
from podium.projections.projection import Connection, Projection, Recorded


async def count(connection: Connection, card_set: str, card: str) -> int:
    query = "select count(*) from card_holders where card_set = $1 and card = $2"
    return int(await connection.fetchval(query, card_set, card))


async def _apply(connection: Connection, entries: Sequence[Recorded]) -> None:
    granted = [
        (grant.set, card, stream_id(entry.stream), entry.seq)
        for entry in entries
        for grant in entry.events_of(CardsGranted)
        for card in grant.cards
    ]
    if granted:
        await connection.executemany(
            "insert into card_holders values ($1, $2, $3, $4)"
            " on conflict (card_set, card, player) do update set seq = $4",
            granted,
        )
    # A revocation names the last grant that it covers, so it can come after the batch's others.
    for revoked in (each for entry in entries for each in entry.events_of(CardsRevoked)):
        query = "delete from card_holders where player = $1 and seq <= $2"
        await connection.execute(query, revoked.player, revoked.through)


CARD_HOLDERS = Projection("card_holders", ("card_holders",), _apply)
