"""The stream `rulings`: all that changes a chart or a pool, other than play and check-ins.

An entry holds one ruling, as its only event. No ruling holds free text, because an entry is public
and can never be erased.
"""

from collections.abc import Iterable, Mapping
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from podium.domain.ledger.entry import ENGINE, Entry, Head, Sealed, Stamp, next_entry, seal
from podium.domain.matches.game import Grant
from podium.domain.matches.seats import Id
from podium.domain.records import Record, Tagged

RULINGS = "rulings"
OPERATOR = "operator"

RulingReason = Literal[
    "cheating", "collusion", "abuse", "spam", "fault", "mistake", "appeal", "other"
]


class MatchVoided(Tagged, frozen=True, tag="ruling.match_voided"):
    """A finished match counts in no chart."""

    match: Id
    reason: RulingReason


class TakenOffCharts(Tagged, frozen=True, tag="ruling.taken_off_charts"):
    """No chart has a row for the player."""

    player: Id
    reason: RulingReason


class PutBackOnCharts(Tagged, frozen=True, tag="ruling.put_back_on_charts"):
    """The player has their rows again."""

    player: Id
    reason: RulingReason


class CardsRevoked(Tagged, frozen=True, tag="ruling.cards_revoked"):
    """The grants of the player's stream, up to the entry `through`, are in no later pool."""

    player: Id
    through: Annotated[int, msgspec.Meta(ge=1)]
    reason: RulingReason


class ChartRulesChanged(Tagged, frozen=True, tag="ruling.chart_rules_changed"):
    """Matches that end after this entry are charted by this version of the chart rules."""

    version: Annotated[int, msgspec.Meta(ge=2)]


Ruling = MatchVoided | TakenOffCharts | PutBackOnCharts | CardsRevoked | ChartRulesChanged


class Rule(Tagged, frozen=True, tag="rule"):
    """`log_size` counts the first log's leaves that come before this entry in the ledger."""

    log_size: Annotated[int, msgspec.Meta(ge=0)]


RulingEntry = Entry[Rule, Ruling]
decode_entry = msgspec.json.Decoder(RulingEntry).decode


class InForce(Record, frozen=True):
    """What the rulings up to `head` add up to."""

    head: Head = Head(RULINGS)
    voided: frozenset[str] = frozenset()
    off_charts: frozenset[str] = frozenset()
    # This gives each player's last revoked grant.
    revoked: Mapping[str, int] = {}
    chart_rules: int = 1


def decide(
    in_force: InForce, ruling: Ruling, log_size: int, stamp: Stamp
) -> tuple[RulingEntry, Sealed] | None:
    """The entry that records a ruling, or None if it would change nothing."""
    if evolve(in_force, ruling) == in_force:
        return None
    actor = ENGINE if isinstance(ruling, ChartRulesChanged) else OPERATOR
    entry: RulingEntry = next_entry(in_force.head, actor, Rule(log_size), [ruling], stamp)
    return entry, seal(in_force.head, entry)


def evolve(in_force: InForce, ruling: Ruling) -> InForce:
    match ruling:
        case MatchVoided(match=match):
            return replace(in_force, voided=in_force.voided | {match})
        case TakenOffCharts(player=player):
            return replace(in_force, off_charts=in_force.off_charts | {player})
        case PutBackOnCharts(player=player):
            return replace(in_force, off_charts=in_force.off_charts - {player})
        case CardsRevoked(player=player, through=through):
            last = max(through, in_force.revoked.get(player, 0))
            return replace(in_force, revoked={**in_force.revoked, player: last})
        case ChartRulesChanged(version=version):
            return replace(in_force, chart_rules=max(version, in_force.chart_rules))


def apply(in_force: InForce, entry: RulingEntry, entry_hash: str) -> InForce:
    [ruling] = entry.events
    return replace(evolve(in_force, ruling), head=Head(RULINGS, entry.seq, entry_hash, entry.at))


def unrevoked(grants: Iterable[Grant], through: int) -> tuple[Grant, ...]:
    return tuple(grant for grant in grants if grant.entry.seq > through)


def replay(entries: Iterable[Sealed]) -> InForce:
    in_force = InForce()
    for sealed in entries:
        in_force = apply(in_force, decode_entry(sealed.body), sealed.hash)
    return in_force
