"""Join codes, which keep open places for those whom the creator has told.

A code belongs to the id of anything that can be joined. It is no part of the ledger, which is
public, so a private match is exported and audited like any other.
"""

import hmac
import secrets
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from podium.domain.refusals import Forbidden
from podium.projections.projection import Connection
from podium.services.runtime.database import Database

JoinCode = Annotated[str, Meta(max_length=64)]

# Lists of what anyone can join embed this query, to leave these ids out.
PRIVATE_IDS = "select id from join_codes"

_CODE_BYTES = 8


async def make_private(connection: Connection, new_id: str) -> None:
    """Call it in the transaction that creates the thing, or a stranger could slip in first."""
    code = secrets.token_hex(_CODE_BYTES)
    await connection.execute("insert into join_codes values ($1, $2)", new_id, code)


async def codes_of(database: Database, ids: Sequence[str]) -> dict[str, str]:
    """The code of each of these that is private."""
    query = "select id, code from join_codes where id = any ($1)"
    return {row[0]: row[1] for row in await database.fetch(query, ids)} if ids else {}


def check_code(code: str | None, given: str | None) -> None:
    """Letter case and spaces around it do not matter, since a person may have typed it."""
    if code and not hmac.compare_digest(code.encode(), (given or "").strip().lower().encode()):
        problem = "That is not the join code" if given else "This is private"
        detail = f"{problem}: ask its creator for their link, or send their code as `code`."
        raise Forbidden("wrong_join_code", detail)
