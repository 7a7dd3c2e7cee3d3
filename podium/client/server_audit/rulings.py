"""Checks that each ruling is about something that had happened, and that the server heeds it."""

import msgspec

from podium.client.server_audit.audit import ServerAudit
from podium.client.server_audit.history import History, ProvedRuling
from podium.domain.audit.findings import counted
from podium.domain.ledger.entry import match_stream
from podium.domain.rulings.rulings import RULINGS, CardsRevoked, MatchVoided


class _Shown(msgspec.Struct):
    void: bool = False


async def check_rulings(audit: ServerAudit) -> str:
    history = audit.history
    rulings, voided = list(history.rulings), history.voided()
    # The first log is then at least as far as these rulings say.
    await audit.catch_up()
    for each in rulings:
        if problem := _problem(audit, each):
            audit.fault("rulings", RULINGS, problem, each.seq)

    async def check_view(match_id: str) -> None:
        if not (await audit.remote.read(f"/v1/matches/{match_id}", _Shown)).void:
            audit.fault("rulings", match_stream(match_id), "It is void, and is not shown to be.")

    await audit.each("Rulings", sorted(voided & history.finished.keys()), check_view)
    return f"{counted(len(rulings), 'ruling')}: signed in the log of records, and applied."


def _problem(audit: ServerAudit, ruled: ProvedRuling) -> str | None:
    history: History = audit.history
    if ruled.log_size > history.size:
        return f"It claims to follow {ruled.log_size:,} leaves, and the log has {history.size:,}."
    match ruled.ruling:
        case MatchVoided(match=match_id) if match_stream(match_id) not in audit.unproved:
            ended = history.finished.get(match_id)
            if ended is None or ended.index >= ruled.log_size:
                return f"It voids match {match_id}, which had not finished."
        case CardsRevoked(player=player, through=through):
            grants = history.collections[player].grants if player in history.collections else []
            if through > len(grants) or grants[through - 1].index >= ruled.log_size:
                return f"It revokes grant {through} of {player}, which had not been made."
    return None
