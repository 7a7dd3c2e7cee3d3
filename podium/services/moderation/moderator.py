"""An operator's commands. They need only the database: the running nodes do the rest."""

import asyncio
import secrets
from contextlib import suppress

from podium.domain.championships.state import championship_stream, replay
from podium.domain.ledger.entry import match_stream, player_stream
from podium.domain.matches.commands import MatchEnded
from podium.domain.records import Record
from podium.domain.refusals import NotFound
from podium.domain.replies.accounts import Profile
from podium.domain.rulings import rulings as r
from podium.domain.rulings.rulings import RulingEntry, RulingReason
from podium.projections import match_list
from podium.projections.projection import recorded
from podium.services.accounts import withdrawal
from podium.services.accounts.bans import add_ban, lift_ban
from podium.services.accounts.players import Players, lock_player, rename_player
from podium.services.accounts.reset_codes import issue_code
from podium.services.apps.apps import sign_out_apps_of
from podium.services.championships.championship_names import check_championship_name, set_name
from podium.services.collecting import pending_store
from podium.services.moderation.notes import Note, add_note, notes_on
from podium.services.moderation.rulings import in_force, rule
from podium.services.runtime.database import Database
from podium.services.storage.ledger import Ledger

_PATIENCE_SECONDS = 10
_POLL_SECONDS = 0.1
_RECENT_MATCHES = 10


class Standing(Record, frozen=True):
    """What an operator needs to know of a player. An erased one has no `profile`."""

    player: str
    profile: Profile | None
    on_charts: bool
    grants: int
    revoked: int
    matches: list[match_list.Listing]
    voided: frozenset[str]
    notes: list[Note]


class Moderator:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._ledger = Ledger(database)
        self._players = Players(database)

    async def find(self, id_or_name: str) -> str:
        """An id wins, since anyone can take another's id as their name.

        An erased player is found by their id, or a cheat could erase to keep a chart's row.
        """
        async with self._database.connection() as connection:
            has_played = await match_list.newest_of(connection, id_or_name, 1)
        if has_played or await self._players.names([id_or_name]):
            return id_or_name
        if named := await self._players.named(id_or_name):
            return named.id
        raise NotFound(f"No player has the id or the name {id_or_name!r:.100}.")

    async def standing(self, player: str) -> Standing:
        profile = await self._players.profile(player) if await self._exists(player) else None
        last_grant = await self._ledger.last_entry(player_stream(player))
        async with self._database.connection() as connection:
            ruled = await in_force(connection)
            latest = await match_list.newest_of(connection, player, _RECENT_MATCHES)
            listings = await match_list.by_id(connection, latest)
            return Standing(
                player=player,
                profile=profile,
                on_charts=player not in ruled.off_charts,
                grants=last_grant.seq if last_grant else 0,
                revoked=ruled.revoked.get(player, 0),
                matches=[listings[match_id] for match_id in latest],
                voided=ruled.voided,
                notes=await notes_on(connection, player),
            )

    async def ban(self, player: str, reason: RulingReason) -> RulingEntry | None:
        async with self._ledger.transaction() as transaction:
            connection = transaction.connection
            if await lock_player(connection, player) and await add_ban(connection, player):
                await add_note(connection, player, "banned", reason)
                await withdrawal.begin(connection, player)
                await sign_out_apps_of(connection, player)
            return await rule(transaction, r.TakenOffCharts(player, reason))

    async def await_withdrawal(self, player: str) -> bool:
        """It is false if no node has taken the player out of their matches in good time."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while await withdrawal.is_waiting(self._database, player):
                    await asyncio.sleep(_POLL_SECONDS)
                return True
        return False

    async def unban(self, player: str, reason: RulingReason) -> RulingEntry | None:
        async with self._ledger.transaction() as transaction:
            connection = transaction.connection
            if await lock_player(connection, player) and await lift_ban(connection, player):
                await add_note(connection, player, "unbanned", reason)
                await withdrawal.call_off(connection, player)
            return await rule(transaction, r.PutBackOnCharts(player, reason))

    async def rename(self, player: str, name: str | None, reason: str | None) -> str:
        name = name or f"Player {secrets.randbelow(10**9):09}"
        async with self._database.transaction() as connection:
            if not await lock_player(connection, player):
                raise _erased()
            await rename_player(connection, player, name)
            await add_note(connection, player, "renamed", reason)
        return name

    async def rename_championship(
        self, championship_id: str, name: str | None, reason: str | None
    ) -> str:
        """None takes its name away. Returns its creator, on whose account this is noted."""
        first = await self._ledger.read_all(championship_stream(championship_id), until=1)
        if not first:
            raise NotFound(f"There is no championship {championship_id!r:.100}.")
        creator = replay(each.sealed for each in first).creator
        check_championship_name(name)
        async with self._database.transaction() as connection:
            if not await lock_player(connection, creator):
                raise NotFound("Its creator has erased their account, and its name went too.")
            await set_name(connection, championship_id, creator, name)
            await add_note(connection, creator, f"championship {championship_id} renamed", reason)
        return creator

    async def reset_password(self, player: str, reason: str | None) -> str:
        async with self._database.transaction() as connection:
            if not await lock_player(connection, player):
                raise _erased()
            await add_note(connection, player, "given a reset code", reason)
            return await issue_code(connection, player)

    async def void(self, match_id: str, reason: RulingReason) -> RulingEntry | None:
        last = await self._ledger.last_entry(match_stream(match_id))
        if last is None:
            raise NotFound(f"There is no match {match_id!r:.100}.")
        if not any(end.result for end in recorded(0, last.hash, last.body).events_of(MatchEnded)):
            raise NotFound("That match has no result to void: it has not finished.")
        async with self._ledger.transaction() as transaction:
            return await rule(transaction, r.MatchVoided(match_id, reason))

    async def revoke_cards(
        self, player: str, reason: RulingReason
    ) -> tuple[RulingEntry | None, int]:
        """Also returns how many pending cards went. They were never public, so need no ruling."""
        async with self._ledger.transaction() as transaction:
            connection = transaction.connection
            # Check-ins take this lock too, so no grant slips between these steps.
            if await lock_player(connection, player):
                await add_note(connection, player, "cards revoked", reason)
            pending = await pending_store.remove_all(connection, player)
            last = await self._ledger.last_entry(player_stream(player))
            ruled = last and await rule(transaction, r.CardsRevoked(player, last.seq, reason))
            return ruled or None, pending

    async def _exists(self, player: str) -> bool:
        return player in await self._players.names([player])


def _erased() -> NotFound:
    return NotFound("That player has erased their account.")
