"""The table of what operators have done to an account. It is private, and erasure takes it."""

from datetime import datetime
from typing import NamedTuple

from podium.projections.projection import Connection


class Note(NamedTuple):
    at: datetime
    action: str
    reason: str | None


async def add_note(connection: Connection, player: str, action: str, reason: str | None) -> None:
    query = "insert into moderation_notes (player, action, reason) values ($1, $2, $3)"
    await connection.execute(query, player, action, reason)


async def notes_on(connection: Connection, player: str) -> list[Note]:
    query = "select at, action, reason from moderation_notes where player = $1 order by at"
    return [Note(*row) for row in await connection.fetch(query, player)]
