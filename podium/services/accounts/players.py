"""Players' profiles: the personal data that never enters the ledger."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

import asyncpg
from msgspec import UNSET, UnsetType

from podium.domain.matches.bot_accounts import BOT_PREFIX
from podium.domain.matches.seats import Id
from podium.domain.refusals import Malformed, NotFound, NotNow
from podium.domain.replies.accounts import Player, Profile
from podium.domain.shapes import Page
from podium.projections.projection import Connection
from podium.services.accounts.bans import is_banned
from podium.services.accounts.names import as_typed, check_name, is_reserved, likenesses, name_key
from podium.services.clock import new_id, now
from podium.services.cursors import key_in, page_of
from podium.services.refusals import account_erased
from podium.services.runtime.batcher import Batcher
from podium.services.runtime.database import Database

_EARLIEST_BIRTH = date(1900, 1, 1)
_NAMES_AT_ONCE = 500
_PUBLIC = f"id, name, created_at, starts_with(id, '{BOT_PREFIX}')"
_CREDENTIALS = "id, name, password_hash"
_PROFILE = f"{_PUBLIC}, birth_date, password_hash is not null, {is_banned('id')}"


class Credentials(NamedTuple):
    player: str
    name: str
    password_hash: str | None


class Players:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._names = Batcher(self._read_names)

    async def profile(self, player: str) -> Profile:
        row = await self._database.row(f"select {_PROFILE} from players where id = $1", player)
        return _profile(row)

    async def public(self, player: str) -> Player:
        row = await self._database.row(f"select {_PUBLIC} from players where id = $1", player)
        if row is None:
            raise NotFound("There is no such player, or the account has been erased.")
        return Player(*row)

    async def named(self, name: str) -> Player | None:
        row = await self._row_named(_PUBLIC, name)
        return Player(*row) if row else None

    async def starting_with(self, prefix: str, cursor: str | None, limit: int) -> Page[Player]:
        check_name(prefix, "prefix")
        last_name, last_id = key_in(cursor, tuple[str, Id]) if cursor else (prefix, "")
        check_name(last_name, "cursor")
        rows = await self._database.fetch(
            f"select {_PUBLIC} from players where (typed_name, id) > ($1, $2)"
            " and typed_name >= $3 and typed_name < $3 || chr(1114111)"
            " order by typed_name, id limit $4",
            as_typed(last_name),
            last_id,
            as_typed(prefix),
            limit + 1,
        )
        return page_of([Player(*row) for row in rows], limit, lambda last: (last.name, last.id))

    async def credentials_of(self, player: str) -> Credentials | None:
        row = await self._database.row(f"select {_CREDENTIALS} from players where id = $1", player)
        return Credentials(*row) if row else None

    async def credentials_named(self, name: str) -> Credentials | None:
        row = await self._row_named(_CREDENTIALS, name)
        return Credentials(*row) if row else None

    async def update(
        self, player: str, name: str | UnsetType, birth_date: date | UnsetType | None
    ) -> Profile:
        born = None if birth_date is UNSET else birth_date
        if born and not _EARLIEST_BIRTH <= born <= now().date():
            raise Malformed(f"`birth_date` must lie between {_EARLIEST_BIRTH} and today.")
        async with self._database.transaction() as connection:
            if name is not UNSET:
                await rename_player(connection, player, name)
            row = await connection.fetchrow(
                "update players set birth_date = case when $2 then $3 else birth_date end"
                f" where id = $1 returning {_PROFILE}",
                player,
                birth_date is not UNSET,
                born,
            )
        return _profile(row)

    async def fill_in_likenesses(self) -> None:
        """Works out what the names look like that were stored without it."""
        query = (
            "select id, name from players where likenesses is null or typed_name is null limit $1"
        )
        while rows := await self._database.fetch(query, _NAMES_AT_ONCE):
            async with self._database.connection() as connection:
                await connection.executemany(
                    "update players set likenesses = $3, typed_name = $4"
                    " where id = $1 and name = $2",
                    [(player, name, likenesses(name), as_typed(name)) for player, name in rows],
                )

    async def names(self, players: Iterable[str | None]) -> Mapping[str, str]:
        """Today's names of at least these players. An erased player has none."""
        wanted = [player for player in players if player]
        return await self._names.submit(wanted) if wanted else {}

    async def gone(self, players: Sequence[str]) -> list[str]:
        """Those of the players who are erased or banned, in the order given."""
        query = f"select id from players where id = any ($1) and not {is_banned('id')}"
        present = {row[0] for row in await self._database.fetch(query, players)}
        return [player for player in players if player not in present]

    async def birth_dates(self, players: Iterable[str | None]) -> dict[str, date | None]:
        """Each is 1 January of its year, since whatever steers a game can be worked out."""
        rows = await self._database.fetch(
            "select id, birth_date from players where id = any ($1)", list(players)
        )
        return {player: born and date(born.year, 1, 1) for player, born in rows}

    async def _row_named(self, columns: str, name: str) -> asyncpg.Record | None:
        """The player with that very name, or else the only one whose name can be typed so."""
        query = f"select {columns} from players where"
        if row := await self._database.row(f"{query} name_key = $1", name_key(name)):
            return row
        found = await self._database.fetch(f"{query} typed_name = $1", as_typed(name))
        return found[0] if len(found) == 1 else None

    async def _read_names(self, groups: list[list[str]]) -> list[dict[str, str]]:
        wanted = {player for group in groups for player in group}
        async with self._database.connection() as connection:
            return [await names_of(connection, wanted)] * len(groups)


def _profile(row: asyncpg.Record | None) -> Profile:
    if row is None:
        raise account_erased()
    return Profile(*row)


def _name_taken() -> NotNow:
    detail = "Another player has that name, or one that looks like it: choose a different one."
    return NotNow("name_taken", detail)


async def _claim_name(connection: Connection, name: str, present: str | None = None) -> None:
    """Refuses a name that would pass for another's. What the `present` name has, it may keep."""
    if is_reserved(name) and not (present and name_key(present) == name_key(name)):
        detail = "That name is kept for those who run the service: choose a different one."
        raise NotNow("name_taken", detail)
    new = [each for each in likenesses(name) if not present or each not in likenesses(present)]
    # Likenesses have no unique index, so two claims to one must take turns.
    await connection.execute(
        "select pg_advisory_xact_lock(hashtextextended(each, 0)) from unnest($1::text[]) each", new
    )
    if await connection.fetch("select from players where likenesses && $1", new):
        raise _name_taken()


async def rename_player(connection: Connection, player: str, name: str) -> None:
    """Call it inside a transaction."""
    check_name(name)
    query = "select name from players where id = $1 for update"
    await _claim_name(connection, name, present=await connection.fetchval(query, player))
    try:
        await connection.execute(
            "update players set name = $2, name_key = $3, likenesses = $4, typed_name = $5"
            " where id = $1",
            player,
            name,
            name_key(name),
            likenesses(name),
            as_typed(name),
        )
    except asyncpg.UniqueViolationError:
        raise _name_taken() from None


async def names_of(connection: Connection, players: Iterable[str]) -> dict[str, str]:
    rows = await connection.fetch("select id, name from players where id = any ($1)", list(players))
    return {row[0]: row[1] for row in rows}


async def insert_player(
    connection: Connection, name: str, password_hash: str | None, bot: bool = False
) -> str:
    await _claim_name(connection, name)
    player: str | None = await connection.fetchval(
        "insert into players (id, name, name_key, likenesses, typed_name, password_hash)"
        " values ($1, $2, $3, $4, $5, $6) on conflict do nothing returning id",
        BOT_PREFIX + new_id() if bot else new_id(),
        name,
        name_key(name),
        likenesses(name),
        as_typed(name),
        password_hash,
    )
    if player is None:
        raise _name_taken()
    return player


async def delete_player(connection: Connection, player: str) -> None:
    await connection.execute("delete from players where id = $1", player)


async def keep_player(connection: Connection, player: str) -> bool:
    """Holds off the player's erasure until the commit. It is false if they are erased already."""
    query = "select true from players where id = $1 for key share"
    return bool(await connection.fetchval(query, player))


async def lock_player(connection: Connection, player: str) -> bool:
    """Makes the player's transactions take turns on every node. It is false if they are erased."""
    query = "select true from players where id = $1 for no key update"
    return bool(await connection.fetchval(query, player))


async def lock_if_password_is(connection: Connection, player: str, stored: str | None) -> bool:
    found = await connection.fetchval(
        "select true from players where id = $1 and password_hash is not distinct from $2"
        " for no key update",
        player,
        stored,
    )
    return bool(found)


async def store_password(connection: Connection, player: str, password_hash: str) -> None:
    query = "update players set password_hash = $2 where id = $1"
    await connection.execute(query, player, password_hash)
