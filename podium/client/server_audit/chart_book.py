"""What the proved matches and rulings make of the charts."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec

from podium.client.server_audit.audit import ServerAudit
from podium.client.server_audit.history import History, ProvedMatch
from podium.client.server_audit.remote import NoVerdict
from podium.domain.matches.chart import (
    CHART_RULES,
    NEWCOMER,
    Finish,
    Tally,
    is_charted,
    tallies_after,
)
from podium.domain.matches.seats import Id
from podium.domain.rulings.rulings import ChartRulesChanged, InForce, evolve


class Change(msgspec.Struct, frozen=True):
    """What one match did to one player's row."""

    match: Id
    game: str
    finished_at: str
    place: int
    points: int
    rating: int
    change: int


class ChartBook:
    """`before` has each game's chart at a size of the log, and `since` every later tally.

    `changes` has each player's changes, oldest first, from both stretches.
    """

    def __init__(self, history: History, size: int) -> None:
        self.before = defaultdict[str, dict[str, Tally]](dict)
        self.since = defaultdict[str, dict[str, list[Tally]]](dict)
        self.changes = defaultdict[str, list[Change]](list)
        off_charts = in_force(history).off_charts
        charts = defaultdict[str, dict[str, Tally]](dict)
        for match_id, match, rules in counting(history):
            game, podium = match.game, match.result.podium
            finish = Finish(game, match.rated, match.players, podium, rules, match.conduct)
            places = {match.players[placing.seat]: placing.place for placing in podium}
            for player, tally in tallies_after(charts[game], finish).items():
                was, charts[game][player] = charts[game].get(player, NEWCOMER), tally
                figures = (tally.points - was.points, tally.rating, tally.rating - was.rating)
                change = Change(match_id, game, match.finished_at, places[player], *figures)
                self.changes[player].append(change)
                if player in off_charts:
                    continue
                if match.index < size:
                    self.before[game][player] = tally
                else:
                    self.since[game].setdefault(player, []).append(tally)


def in_force(history: History) -> InForce:
    found = InForce()
    for each in history.rulings:
        found = evolve(found, each.ruling)
    return found


def counting(
    history: History, voided: set[str] | None = None
) -> Iterator[tuple[str, ProvedMatch, int]]:
    """The matches that count, in order, each with the version of the chart rules at its end."""
    voided = history.voided() if voided is None else voided
    versions = [
        (each.log_size, each.ruling.version)
        for each in history.rulings
        if isinstance(each.ruling, ChartRulesChanged)
    ]
    for match_id, match in history.in_order():
        if is_charted(match.rated, match.players) and match_id not in voided:
            rules = max((version for size, version in versions if size <= match.index), default=1)
            if rules > CHART_RULES:
                raise NoVerdict(f"This build does not know chart rules {rules}: try a newer one.")
            yield match_id, match, rules


async def learn_conduct(audit: ServerAudit) -> None:
    """A released auditor saved no conduct, so those of its matches that need it are replayed."""
    needed = (each for each in counting(audit.history) if each[2] > 1)
    await audit.replay_again([match_id for match_id, match, _ in needed if not match.conduct])
