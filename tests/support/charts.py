"""Rated matches in which both seats take part, and rulings on them."""

import asyncio

from podium.services.moderation.rulings import rule
from podium.services.runtime.database import open_database
from podium.services.storage.ledger import Ledger
from tests.support.public_log import started


def contested(host, guest):
    """A rated match of Pig in which each seat has made three decisions, and nobody has scored."""
    match, made = started(host, guest, rated=True), [0, 0]
    while min(made) < 3:
        [seat] = match["to_act"]
        match = (host, guest)[seat].act(match, {"type": "pig.roll"})
        made[seat] += 1
    return match


def beaten(winner, loser):
    return loser.do("resign", contested(winner, loser))


def make_ruling(service, ruling):
    async def run():
        async with (
            open_database(service.database_url) as database,
            Ledger(database).transaction() as transaction,
        ):
            await rule(transaction, ruling)

    asyncio.run(run())
