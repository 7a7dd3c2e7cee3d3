"""Proves the entry behind each leaf about a key, and holds a match to the keys that signed it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from podium.client.server_audit.history import History, Logged
from podium.client.server_audit.remote import Remote, for_each
from podium.client.server_audit.signed_logs import BrokenLog
from podium.domain.audit.findings import Fault
from podium.domain.audit.keys import after_key_entry
from podium.domain.ledger.entry import stream_id
from podium.domain.log.leaves import Leaf
from podium.domain.log.records import KEYED
from podium.domain.records import Record
from podium.domain.signing.keys import empty_keyring


class KeyUse(Record, frozen=True):
    """A key that signed in a match. `hash` is that of the entry that the export registers it by."""

    player: str
    key: str
    hash: str
    in_play: bool


class _ShownKey(msgspec.Struct):
    entries: list[dict[str, Any]]


async def follow_keys(remote: Remote, history: History, new_leaves: Iterable[Leaf]) -> None:
    by_player: dict[str, list[Leaf]] = {}
    for leaf in new_leaves:
        if leaf.kind == KEYED:
            by_player.setdefault(stream_id(leaf.stream), []).append(leaf)

    async def follow(player: str) -> None:
        shown = await remote.page(f"/v1/players/{player}/keys", _ShownKey)
        entries = {str(entry.get("hash")): entry for key in shown for entry in key.entries}
        ring = history.keyrings.get(player) or empty_keyring(player)
        for leaf in by_player[player]:
            try:
                if leaf.hash not in entries or leaf.seq != ring.head.seq + 1:
                    raise Fault("chain", leaf.seq, "It is not shown as the log recorded it.")
                entry = entries[leaf.hash]
                ring = after_key_entry(ring, entry)
                if entry["command"]["log_size"] < history.records.log_size:
                    raise Fault("chain", leaf.seq, "It claims a place before what was logged.")
            except Fault as fault:
                where = f"Entry {leaf.seq} of {leaf.stream}"
                raise BrokenLog(f"{where} does not hold. {fault.reason}") from fault
        history.keyrings[player] = ring

    await for_each(by_player, follow)


def key_faults(
    history: History, start: Logged, end: Logged, uses: Sequence[KeyUse]
) -> Iterator[str]:
    """A key may be retired while a match waits, after it has signed a `join` or a `stir`."""
    for use in uses:
        ring = history.keyrings.get(use.player) or empty_keyring(use.player)
        registered, retired = ring.registered.get(use.key), ring.retired.get(use.key)
        whose = f"The key {use.key} of {use.player}"
        if registered is None or registered.hash != use.hash:
            yield f"{whose} signed in it, and the log of records lacks that key."
        elif registered.log_size > end.index:
            yield f"{whose} was registered after its end."
        elif retired and retired.log_size <= start.index and use.in_play:
            yield f"{whose} was retired before its start."
