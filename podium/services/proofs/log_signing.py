"""Signs a log's head, unless that would contradict a head that was signed before.

Each function runs in a transaction of its own, in which it locks the log's row. Leaves are
committed before they are signed, so only a restore can put the database behind the folder. The
first log's row names the key of both.
"""

import asyncio

from msgspec.structs import replace

from podium.domain.log.notes import Checkpoint, VerifierKey
from podium.domain.log.records import key_of
from podium.projections.projection import Connection
from podium.services.proofs.log_keys import NEW_LOG_COMMAND, KeyFolder, KeyTrouble
from podium.services.proofs.log_tree import FIRST, TREES, LogState, LogTree

_RETIRED = "it names a key that was retired when a new log began"


async def sign_head(connection: Connection, folder: KeyFolder, tree: LogTree) -> LogState:
    """Returns the state afterwards. Raises `KeyTrouble`."""
    state = await tree.read_state(connection, lock=True)
    key = await _first_key(connection)
    if key is None:
        if tree is not FIRST:
            return state
        key = (await asyncio.to_thread(folder.first_signer)).key
    own_key = key_of(tree.name, key)
    if state.key is None:
        await tree.save_key(connection, own_key.text)
    if await asyncio.to_thread(folder.is_retired, key):
        return await _stop(connection, tree, _RETIRED)
    signer = await asyncio.to_thread(folder.signer_for, key)
    if state.stopped:
        return state
    head = Checkpoint(state.size, await tree.root(connection, state.size))
    published = Checkpoint.open(state.checkpoint, own_key) if state.checkpoint else None
    last = await asyncio.to_thread(folder.last_head, key, tree.name)
    for signed in filter(None, {last, published} - {head}):
        if contradiction := await _contradiction(connection, tree, signed, head):
            return await _stop(connection, tree, contradiction)
    if last == published == head:
        return state
    if note := await asyncio.to_thread(folder.sign, signer, tree.name, head, last):
        await tree.save_signed_head(connection, note, head.size)
    return await tree.read_state(connection)


async def state_seen_from(connection: Connection, folder: KeyFolder, tree: LogTree) -> LogState:
    """`stopped` is also set if a node with this folder could not sign. Changes nothing."""
    state = await tree.read_state(connection, lock=True)
    key = await _first_key(connection)
    if state.stopped or key is None:
        return state
    try:
        if folder.is_retired(key):
            return replace(state, stopped=_reason(_RETIRED))
        folder.signer_for(key)
        last = folder.last_head(key, tree.name)
    except KeyTrouble as trouble:
        return replace(state, stopped=trouble.detail)
    head = Checkpoint(state.size, await tree.root(connection, state.size))
    if last and (contradiction := await _contradiction(connection, tree, last, head)):
        return replace(state, stopped=_reason(contradiction))
    return state


async def start_new_log(connection: Connection, folder: KeyFolder) -> None:
    """Signs the leaves that the database has now with a new key, and so under new origins."""
    for tree in TREES:
        await tree.read_state(connection, lock=True)
    signer = await asyncio.to_thread(folder.replace_signer, await _first_key(connection))
    for tree in TREES:
        await tree.start_again(connection, key_of(tree.name, signer.key).text)
        await sign_head(connection, folder, tree)


async def _first_key(connection: Connection) -> VerifierKey | None:
    text = (await FIRST.read_state(connection)).key
    return VerifierKey.parse(text) if text else None


async def _contradiction(
    connection: Connection, tree: LogTree, signed: Checkpoint, head: Checkpoint
) -> str | None:
    if signed.size > head.size:
        return f"a head of {signed.size} leaves was signed, and it held only {head.size}"
    if await tree.root(connection, signed.size) != signed.root:
        return f"its first {signed.size} leaves are not those that were signed"
    return None


async def _stop(connection: Connection, tree: LogTree, contradiction: str) -> LogState:
    """The stop is stored, so that it also binds a node whose copy of the folder has seen less."""
    await tree.stop(connection, _reason(contradiction))
    return await tree.read_state(connection)


def _reason(contradiction: str) -> str:
    return (
        f"The public log has stopped, because the database seems to come from an older backup:"
        f" {contradiction}. The operator must restore a newer one, or run `{NEW_LOG_COMMAND}`."
    )
