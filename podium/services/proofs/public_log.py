"""A public log: it grows with the ledger, is signed, and proves what it holds."""

import asyncio
import contextlib

from podium.domain.log.leaves import Leaf
from podium.domain.log.tree import Plan, consistency_plan, inclusion_plan
from podium.domain.matches.export import Proof
from podium.domain.refusals import Malformed, NotFound
from podium.services.proofs import log_cosigned, log_signing
from podium.services.proofs.audits import Audits
from podium.services.proofs.log_keys import KeyFolder, KeyTrouble
from podium.services.proofs.log_tree import FIRST, LogState, LogTree
from podium.services.refusals import Unavailable
from podium.services.runtime.background import repeat
from podium.services.runtime.batcher import Batcher
from podium.services.runtime.database import Database
from podium.services.runtime.logs import log
from podium.services.settings import Settings
from podium.services.storage.installation import installation_id

_POLL_SECONDS = 1
_PATIENCE_SECONDS = 3
_OTHERS_POLL_SECONDS = 0.1


class PublicLog:
    def __init__(self, database: Database, settings: Settings, tree: LogTree = FIRST) -> None:
        self._database = database
        self._tree = tree
        self._settings = settings
        # A node that only serves what others sign has no folder.
        self._folder: KeyFolder | None = None
        self._steps = Batcher(self._step)
        # This is the last signed head that this process compared with its folder.
        self._checked: str | None = None
        self._complaint: str | None = None
        self.audits = Audits()

    async def prepare(self) -> None:
        """Refuses to start without the key that the database names."""
        if self._settings.log_signing == "off":
            return
        async with self._database.connection() as connection:
            installation = await installation_id(connection)
        self._folder = KeyFolder(self._settings.folder, installation)
        await self._sign(self._folder)

    async def run(self) -> None:
        try:
            await repeat(f"log of {self._tree.name}", self._keep_up, _POLL_SECONDS)
        finally:
            self.audits.close()

    async def key(self) -> str:
        if (key := (await self._state()).key) is None:
            raise _unsigned()
        return key

    async def checkpoint(self, fresh: bool) -> str:
        """It covers all that was committed before the call. If signing is too far behind for
        that, the last one is given, unless the caller needs a `fresh` one."""
        state = await self._signed_by_now()
        checkpoint = _serving(state or await self._state()).checkpoint
        if state is None and fresh:
            raise _behind()
        assert checkpoint is not None
        return checkpoint

    async def cosigned_checkpoint(self) -> str:
        async with self._database.connection() as connection:
            key = _serving(await self._tree.read_state(connection)).key
            cosigned = await log_cosigned.newest(connection, key) if key else None
        if cosigned is None:
            raise NotFound("No witness has cosigned this log.")
        return cosigned.note

    async def leaves(self, start: int, limit: int) -> list[str]:
        size = (await self._reaching(start + limit)).signed_size
        async with self._database.connection() as connection:
            return await self._tree.leaves(connection, start, min(start + limit, size))

    async def newest_of(self, stream: str, start: int, limit: int) -> list[str]:
        size = _serving(await self._state()).signed_size
        async with self._database.connection() as connection:
            return await self._tree.newest_of(connection, stream, start, size, limit)

    async def inclusion(self, index: int, size: int) -> tuple[str, ...]:
        return await self._prove(inclusion_plan(index, size), size)

    async def consistency(self, old_size: int, new_size: int) -> tuple[str, ...]:
        return await self._prove(consistency_plan(old_size, new_size), new_size)

    async def proof_of(self, leaf: Leaf, wait: bool = True) -> Proof | None:
        """None if the leaf has not been signed, even after a short wait."""
        async with self._database.connection() as connection:
            index = await self._tree.index_of(connection, leaf)
            state = await self._tree.read_state(connection)
            if index is not None and index < state.signed_size and state.key and state.checkpoint:
                size, note = state.signed_size, state.checkpoint
                if cosigned := await log_cosigned.best_covering(connection, state.key, index):
                    size, note = cosigned.size, cosigned.note
                hashes = await self._tree.prove(connection, inclusion_plan(index, size))
                return Proof(index, size, hashes, note, state.key)
        if not wait:
            return None
        await self._signed_by_now()
        return await self.proof_of(leaf, wait=False)

    async def settle(self) -> int:
        """A position of the ledger, no older than the call, up to which entries have leaves."""
        goal = (await self._state()).milestone
        state = await self._signed_by_now() or await self._state()
        if state.position < goal:
            raise _behind()
        return state.position

    async def _signed_by_now(self) -> LogState | None:
        """Waits briefly until all that was committed before the call has been signed."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                state = await self._caught_up()
                size = state.size
                while not (state.stopped or (state.checkpoint and state.signed_size >= size)):
                    await asyncio.sleep(_OTHERS_POLL_SECONDS)
                    state = await self._steps.submit(None)
                return state
        return None

    async def _prove(self, plan: Plan, size: int) -> tuple[str, ...]:
        if size > (signed := (await self._reaching(size)).signed_size):
            raise Malformed(f"The log has {signed} signed leaves, not {size}.")
        async with self._database.connection() as connection:
            return await self._tree.prove(connection, plan)

    async def _reaching(self, size: int) -> LogState:
        state = await self._state()
        if state.signed_size < size:
            state = await self._signed_by_now() or await self._state()
        return _serving(state)

    async def _state(self) -> LogState:
        async with self._database.connection() as connection:
            return await self._tree.read_state(connection)

    async def _keep_up(self) -> None:
        if stopped := (await self._caught_up()).stopped:
            self._complain("log.stopped", stopped)

    async def _caught_up(self) -> LogState:
        state = await self._steps.submit(None)
        goal = state.milestone
        while state.position < min(goal, state.milestone):
            state = await self._steps.submit(None)
        return state

    async def _step(self, askers: list[None]) -> list[LogState]:
        """One batch of entries gets its leaves and is signed. When idle, it is one query."""
        state = await self._state()
        if state.position < state.milestone:
            async with self._database.transaction() as connection:
                await self._tree.grow(connection)
            state = await self._state()
        unchecked = state.checkpoint is None or state.checkpoint != self._checked
        if self._folder and not state.stopped and (unchecked or state.signed_size != state.size):
            try:
                state = await self._sign(self._folder)
            except KeyTrouble as trouble:
                self._complain("log.cannot_sign", trouble.detail)
        return [state] * len(askers)

    async def _sign(self, folder: KeyFolder) -> LogState:
        async with self._database.transaction() as connection:
            state = await log_signing.sign_head(connection, folder, self._tree)
        self._checked = state.checkpoint
        if not state.stopped:
            self._complaint = None
        return state

    def _complain(self, event: str, detail: str) -> None:
        if detail != self._complaint:
            log.error(event, log=self._tree.name, detail=detail)
        self._complaint = detail


def _serving(state: LogState) -> LogState:
    if state.stopped:
        raise Unavailable("log_stopped", state.stopped, retry_after_s=60)
    if state.checkpoint is None:
        raise _unsigned()
    return state


def _behind() -> Unavailable:
    return Unavailable("catching_up", "The log has not been signed up to now: try again shortly.")


def _unsigned() -> Unavailable:
    detail = "No node has signed the log yet: one must run without PODIUM_LOG_SIGNING=off."
    return Unavailable("log_unsigned", detail, retry_after_s=5)
