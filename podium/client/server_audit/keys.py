"""Checks that the log has no other keys for a player than those that the auditor pinned."""

from podium.client.server_audit.audit import ServerAudit
from podium.domain.audit.findings import counted


async def check_keys(audit: ServerAudit) -> str:
    keyrings = audit.history.keyrings
    for player, pinned in audit.player_keys.items():
        ring = keyrings.get(player)
        for key, place in ring.registered.items() if ring else ():
            if ring and key not in pinned:
                reason = f"It registers {key}, which is not a key that you pinned."
                audit.fault("keys", ring.head.stream, reason, place.seq)
    keys = counted(sum(len(ring.registered) for ring in keyrings.values()), "key")
    return f"{keys} of players: logged, and in use when they signed."
