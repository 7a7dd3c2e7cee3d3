"""The table of registered apps."""

from collections.abc import Sequence

from podium.domain.refusals import NotFound, NotNow
from podium.domain.replies.apps import App
from podium.projections.projection import Connection
from podium.services.accounts.bans import is_banned
from podium.services.accounts.names import check_name, is_reserved
from podium.services.accounts.players import lock_player
from podium.services.accounts.tokens import REVOKED, revoke_of_apps
from podium.services.apps.redirects import check_redirect_uri
from podium.services.clock import new_id
from podium.services.refusals import TooMany, account_erased
from podium.services.runtime.bus import Bus
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import IdempotencyKey, at_most_once

MAX_APPS = 10
_COLUMNS = "id, name, owner, redirect_uris, created_at"


async def usable_app(connection: Connection, app_id: str) -> App | None:
    """None if it is unknown or its owner is banned. It stays usable until the commit."""
    await connection.execute("select from apps where id = $1 for key share", app_id)
    # This is a second query so that it sees a ban that the first one waited for.
    query = f"select {_COLUMNS} from apps where id = $1 and not {is_banned('owner')}"
    row = await connection.fetchrow(query, app_id)
    return App(*row) if row else None


async def sign_out_apps_of(connection: Connection, owner: str) -> None:
    """It belongs in the transaction that bans the owner."""
    rows = await connection.fetch("select id from apps where owner = $1 for update", owner)
    await revoke_of_apps(connection, [row[0] for row in rows])


async def delete_apps_of(connection: Connection, owner: str) -> None:
    await connection.execute("delete from apps where owner = $1", owner)


class Apps:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    async def register(
        self, owner: str, name: str, redirect_uris: Sequence[str], key: IdempotencyKey | None
    ) -> App:
        check_name(name)
        if is_reserved(name):
            detail = "That name would pass for the service's own: choose a different one."
            raise NotNow("name_taken", detail)
        for uri in redirect_uris:
            check_redirect_uri(uri)
        async with self._database.transaction() as connection:

            async def store() -> App:
                if not await lock_player(connection, owner):
                    raise account_erased()
                held = await connection.fetch("select from apps where owner = $1", owner)
                if len(held) >= MAX_APPS:
                    detail = f"A player may have {MAX_APPS} apps: delete one first."
                    raise TooMany("too_many_apps", detail, retry_after_s=60)
                [row] = await connection.fetch(
                    "insert into apps (id, owner, name, redirect_uris) values ($1, $2, $3, $4)"
                    f" returning {_COLUMNS}",
                    new_id(),
                    owner,
                    name,
                    redirect_uris,
                )
                return App(*row)

            return await at_most_once(connection, key, App, store)

    async def owned_by(self, owner: str) -> list[App]:
        query = f"select {_COLUMNS} from apps where owner = $1 order by id"
        return [App(*row) for row in await self._database.fetch(query, owner)]

    async def delete(self, owner: str, app_id: str) -> None:
        query = "delete from apps where owner = $1 and id = $2 returning true"
        if not await self._database.value(query, owner, app_id):
            raise NotFound("You have no app with that id.")
        self._bus.publish(REVOKED, b"")
