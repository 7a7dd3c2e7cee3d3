"""Signs the log's head, unless that would contradict a head that was signed before.

Each function runs in a transaction of its own, in which it locks the log's row. Leaves are
committed before they are signed, so only a restore can put the database behind the folder.
"""

import asyncio

from msgspec.structs import replace

from podium.domain.log.notes import Checkpoint, VerifierKey
from podium.projections.projection import Connection
from podium.services.proofs import log_tree
from podium.services.proofs.log_keys import NEW_LOG_COMMAND, KeyFolder, KeyTrouble
from podium.services.proofs.log_tree import LogState

_RETIRED = "it names a key that was retired when a new log began"


async def sign_head(connection: Connection, folder: KeyFolder) -> LogState:
    """Returns the state afterwards. Raises `KeyTrouble`."""
    state = await log_tree.read_state(connection, lock=True)
    if state.key is None:
        key = (await asyncio.to_thread(folder.first_signer)).key
        await log_tree.save_key(connection, key.text)
    else:
        key = VerifierKey.parse(state.key)
    if await asyncio.to_thread(folder.is_retired, key):
        return await _stop(connection, _RETIRED)
    signer = await asyncio.to_thread(folder.signer_for, key)
    if state.stopped:
        return state
    head = Checkpoint(state.size, await log_tree.root(connection, state.size))
    published = Checkpoint.open(state.checkpoint, key) if state.checkpoint else None
    last = await asyncio.to_thread(folder.last_head, key)
    for signed in filter(None, {last, published} - {head}):
        if contradiction := await _contradiction(connection, signed, head):
            return await _stop(connection, contradiction)
    if last == published == head:
        return state
    if note := await asyncio.to_thread(folder.sign, signer, head, last):
        await log_tree.save_signed_head(connection, note, head.size)
    return await log_tree.read_state(connection)


async def state_seen_from(connection: Connection, folder: KeyFolder) -> LogState:
    """`stopped` is also set if a node with this folder could not sign. Changes nothing."""
    state = await log_tree.read_state(connection, lock=True)
    if state.stopped or state.key is None:
        return state
    key = VerifierKey.parse(state.key)
    try:
        if folder.is_retired(key):
            return replace(state, stopped=_reason(_RETIRED))
        folder.signer_for(key)
        last = folder.last_head(key)
    except KeyTrouble as trouble:
        return replace(state, stopped=trouble.detail)
    head = Checkpoint(state.size, await log_tree.root(connection, state.size))
    if last and (contradiction := await _contradiction(connection, last, head)):
        return replace(state, stopped=_reason(contradiction))
    return state


async def start_new_log(connection: Connection, folder: KeyFolder) -> LogState:
    """Signs the leaves that the database has now with a new key, and so under a new origin."""
    known = (await log_tree.read_state(connection, lock=True)).key
    signer = await asyncio.to_thread(
        folder.replace_signer, VerifierKey.parse(known) if known else None
    )
    await log_tree.start_again(connection, signer.key.text)
    return await sign_head(connection, folder)


async def _contradiction(
    connection: Connection, signed: Checkpoint, head: Checkpoint
) -> str | None:
    if signed.size > head.size:
        return f"a head of {signed.size} leaves was signed, and it held only {head.size}"
    if await log_tree.root(connection, signed.size) != signed.root:
        return f"its first {signed.size} leaves are not those that were signed"
    return None


async def _stop(connection: Connection, contradiction: str) -> LogState:
    """The stop is stored, so that it also binds a node whose copy of the folder has seen less."""
    await log_tree.stop(connection, _reason(contradiction))
    return await log_tree.read_state(connection)


def _reason(contradiction: str) -> str:
    return (
        f"The public log has stopped, because the database seems to come from an older backup:"
        f" {contradiction}. The operator must restore a newer one, or run `{NEW_LOG_COMMAND}`."
    )
