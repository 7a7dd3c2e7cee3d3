"""Holds a match's pools against the rulings that revoke cards."""

from collections.abc import Iterator, Mapping

from podium.client.server_audit.history import History, Logged
from podium.domain.ledger.entry import stream_id
from podium.domain.ledger.instants import later
from podium.domain.matches.commands import Start
from podium.domain.matches.referee import Step
from podium.domain.records import Record
from podium.domain.rulings.rulings import CardsRevoked

# A node reads the rulings, and then stores the start. A ruling can fairly land between the two.
GRACE_SECONDS = 60


class PoolsAtStart(Record, frozen=True):
    """Each pool's first grant, by player."""

    at: str
    first_grants: Mapping[str, int]


def pools_at(step: Step) -> PoolsAtStart | None:
    match = step.match
    if not (isinstance(step.entry.command, Start) and match.setup):
        return None
    cited = [ref for pool in match.edition.pools(match.setup.facts) for ref in pool.grants]
    latest_first = sorted(cited, key=lambda ref: -ref.seq)
    return PoolsAtStart(step.entry.at, {stream_id(ref.stream): ref.seq for ref in latest_first})


def revocation_faults(
    history: History, start: Logged, pools: PoolsAtStart, cited: Mapping[int, str]
) -> Iterator[str]:
    """`cited` has the hash of each ruling in the match's export, by seq."""
    earlier = [each for each in history.rulings if each.log_size <= start.index]
    if cited.items() - {(each.seq, each.hash) for each in earlier}:
        yield "Its export has a ruling that was not logged before its start."
    for each in earlier:
        match each.ruling:
            case CardsRevoked(player=player, through=through) if player in pools.first_grants:
                in_good_time = later(each.at, GRACE_SECONDS) < pools.at
                if pools.first_grants[player] <= through and in_good_time:
                    yield f"The pool of {player} has cards that ruling {each.seq} revoked."
