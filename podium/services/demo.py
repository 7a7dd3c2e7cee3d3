"""Gives a new server something to show: a few matches of bots, which play themselves."""

from importlib.resources import files

import msgspec

from podium.services.matches.match_writer import MatchWriter, NewMatch
from podium.services.storage.idempotency import IdempotencyKey
from podium.services.storage.ledger import Ledger

# The demo's creator is no account, so nobody can sign in as it and it takes no name.
DEMO_CREATOR = "demo"


async def start_demo(ledger: Ledger, writer: MatchWriter) -> list[str]:
    """The ids of the demo matches, if the ledger was empty."""
    if await ledger.last_position():
        return []
    requests = msgspec.json.decode(
        (files("podium") / "seeds" / "demo.json").read_bytes(), type=list[NewMatch]
    )
    # The keys make nodes that start together create one set between them.
    return [
        (
            await writer.create(
                DEMO_CREATOR, request, IdempotencyKey(DEMO_CREATOR, str(number), b""), limited=False
            )
        ).match.id
        for number, request in enumerate(requests)
    ]
