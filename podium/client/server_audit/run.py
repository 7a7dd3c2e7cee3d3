"""The checks of a whole server, in order, and the run through them."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial

from podium.client.server_audit.audit import Progress, ServerAudit
from podium.client.server_audit.championships import check_championships
from podium.client.server_audit.charts import check_charts
from podium.client.server_audit.history import History
from podium.client.server_audit.keys import check_keys
from podium.client.server_audit.lists import check_lists
from podium.client.server_audit.players import check_cards, check_podiums
from podium.client.server_audit.remote import BadReply, NoVerdict, Remote
from podium.client.server_audit.replays import Replays
from podium.client.server_audit.rulings import check_rulings
from podium.client.server_audit.running import check_running
from podium.client.server_audit.saved import SavedAudits
from podium.client.server_audit.signed_logs import BrokenLog
from podium.client.server_audit.statistics import check_holders, check_ratings, check_versus
from podium.client.server_audit.verdict import ServerCheck, ServerVerdict
from podium.client.server_audit.witnesses import check_witnesses
from podium.domain.audit.findings import counted
from podium.domain.audit.keys import PinnedKeys
from podium.domain.log.cosignatures import Quorum
from podium.domain.log.notes import BadNote, VerifierKey
from podium.domain.registry import Registry

# A check reports to `audit.fault` under its own name, and returns what holds if it reported none.
# It returns None if what it needs could not be proved.
CHECKS: Mapping[str, Callable[[ServerAudit], Awaitable[str | None]]] = {
    "running": check_running,
    "lists": check_lists,
    "podiums": check_podiums,
    "cards": check_cards,
    "charts": check_charts,
    "ratings": check_ratings,
    "versus": check_versus,
    "holders": check_holders,
    "championships": check_championships,
    "rulings": check_rulings,
    "keys": check_keys,
}


async def audit_server(
    remote: Remote,
    registry: Registry,
    pinned: VerifierKey | None = None,
    saved: SavedAudits | None = None,
    progress: Progress = lambda what, done, total: None,
    cores: int = 1,
    player_keys: PinnedKeys | None = None,
    quorum: Quorum | None = None,
) -> ServerVerdict:
    """An audit that cannot begin raises `NoVerdict`. Only one that passes is saved."""
    served = await _served_key(remote)
    expected = pinned or (saved.key_at(remote.url) if saved else None)
    history = (saved.history_of(served) if saved else None) or History(key=served.text)
    replays = Replays(remote, registry, cores)
    audit, previous_size = ServerAudit(remote, history, registry, progress, replays), history.size
    audit.player_keys = player_keys or {}
    held: dict[str, str] = {}
    unfinished = fork = None
    checks = dict(CHECKS)
    if quorum:
        checks["witnesses"] = partial(check_witnesses, quorum=quorum)
    try:
        if expected not in (None, served):
            raise BrokenLog(_other_key(served, pinned is not None))
        await audit.catch_up()
        for name, check in checks.items():
            try:
                if detail := await check(audit):
                    held[name] = detail
            except BadReply as reply:
                audit.fault(name, None, reply.detail)
        held = _of_the_log(audit, previous_size) | held
    except BrokenLog as error:
        audit.fault("log", None, str(error))
        fork = error.fork
    except NoVerdict as error:
        unfinished = str(error)
    finally:
        replays.close()
    held |= {name: f"{counted(n, 'fault')}." for name, n in audit.fault_counts.items()}
    unfinished = unfinished or audit.undecided
    ok = not audit.faults and unfinished is None
    if ok and saved:
        saved.save(remote.url, history)
    return ServerVerdict(
        ok=ok,
        url=remote.url,
        key=served.text,
        pinned=expected == served,
        checkpoint=history.checkpoint,
        size=history.size,
        previous_size=previous_size,
        replayed=audit.replayed.total(),
        checks=tuple(ServerCheck(n, n not in audit.fault_counts, text) for n, text in held.items()),
        failures=tuple(audit.faults),
        failure_count=audit.fault_counts.total(),
        unfinished=unfinished,
        records_checkpoint=history.records.checkpoint,
        rulings=tuple(history.rulings),
        fork=fork,
    )


async def _served_key(remote: Remote) -> VerifierKey:
    try:
        return VerifierKey.parse(await remote.text("/v1/log/key"))
    except (BadReply, BadNote) as error:
        raise NoVerdict(f"{remote.url} has no public log of Podium's. {error.detail}") from error


def _other_key(served: VerifierKey, pinned: bool) -> str:
    if pinned:
        return f"The log is signed by {served.text}, which is not your key."
    return (
        f"The log has been replaced since the last audit: it is now signed by {served.text}."
        " If the operator has explained why, accept the new log by giving that key with --key."
    )


def _of_the_log(audit: ServerAudit, previous_size: int) -> dict[str, str]:
    leaves = counted(audit.history.size, "leaf", "leaves")
    extends = f", and extend the {previous_size:,} of the last audit" if previous_size else ""
    matches = counted(audit.replayed["matches"], "match", "matches")
    collections = counted(audit.replayed["collections"], "collection")
    return {
        "log": f"{leaves}: they lead to the signed root{extends}.",
        "matches": f"{matches} played again, each with one start and one ending.",
        "collections": f"{collections} granted again, as logged.",
    }
