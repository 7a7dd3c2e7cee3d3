"""Finds the entries that registered the keys with which a match's commands are signed."""

from contextlib import suppress

from podium.domain.ledger.entry import NO_HASH
from podium.domain.log.records import record_leaves_of
from podium.domain.matches.export import ExportedKey
from podium.domain.signing import jws, keys
from podium.services.proofs.public_log import PublicLog
from podium.services.storage.ledger import Ledger


async def keys_of_match(ledger: Ledger, records_log: PublicLog, stream: str) -> list[ExportedKey]:
    used: dict[str, set[str]] = {}
    for player, header in await ledger.signature_headers(stream):
        # A row that has been edited is for the verifier to judge.
        with suppress(jws.BadSignature):
            used.setdefault(player, set()).add(jws.key_in(header))
    found = []
    for player in sorted(used):
        previous = NO_HASH
        for stored in await ledger.read_all(keys.keys_stream(player)):
            entry = stored.sealed
            command = keys.decode_entry(entry.body).command
            if isinstance(command, keys.RegisterKey) and command.public_key in used[player]:
                proof = await records_log.proof_of(record_leaves_of(entry)[0])
                found.append(ExportedKey(entry.with_hash(), previous, proof))
            previous = entry.hash
    return found
