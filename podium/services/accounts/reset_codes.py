"""One-time codes, with which a player who has lost their password sets a new one."""

import base64
import re
import secrets
import textwrap
from datetime import timedelta

from podium.projections.projection import Connection
from podium.services.accounts.tokens import secret_hash
from podium.services.clock import now

CODE_LIFE = timedelta(hours=24)
_CODE_BYTES = 15


async def issue_code(connection: Connection, player: str) -> str:
    """It replaces any earlier code of the player's."""
    code = base64.b32encode(secrets.token_bytes(_CODE_BYTES)).decode()
    await connection.execute(
        "insert into reset_codes values ($1, $2, $3)"
        " on conflict (player) do update set hash = $2, expires_at = $3",
        player,
        secret_hash(code),
        now() + CODE_LIFE,
    )
    return "-".join(textwrap.wrap(code, 4))


async def use_code(connection: Connection, player: str, typed: str) -> bool:
    """People copy a code by hand, so its case, spaces and dashes do not count."""
    used = await connection.fetchval(
        "delete from reset_codes where player = $1 and hash = $2 and expires_at > $3"
        " returning true",
        player,
        secret_hash(re.sub(r"\W", "", typed).upper()),
        now(),
    )
    return bool(used)
