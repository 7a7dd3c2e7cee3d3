"""Works every chart out again from the matches that were proved."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import msgspec

from podium.client.server_audit.audit import LIVE_MARGIN, ServerAudit
from podium.client.server_audit.history import History
from podium.domain.audit.findings import counted
from podium.domain.ledger.entry import player_stream
from podium.domain.matches.chart import SORTS, Finish, Sort, Tally, ranked, tallies_after
from podium.domain.matches.seats import Id

_FIGURES = ("points", "wins", "matches", "rating")


class _Game(msgspec.Struct):
    id: Id


class ShownRow(msgspec.Struct):
    rank: int
    player: Id
    points: int
    wins: int
    matches: int
    rating: int


async def check_charts(audit: ServerAudit) -> str | None:
    history, remote = audit.history, audit.remote
    if any(stream.startswith("match:") for stream in audit.unproved):
        return None
    games = {game.id for game in await remote.page("/v1/games", _Game)}
    games |= {match.game for match in history.finished.values()}
    size, at_most = history.size, len(history.players()) + LIVE_MARGIN
    shown, alone = {}, {}
    for game in sorted(games):
        for sort in SORTS:
            rows = remote.items(
                f"/v1/charts/{game}", ShownRow, at_most, sort=sort, min_position=audit.position
            )
            shown[game, sort] = [row async for row in rows]
            alone[game, sort] = await _one_row_a_figure(audit, game, sort, shown[game, sort])
    await audit.catch_up()
    if any(stream.startswith("match:") for stream in audit.unproved):
        return None
    players = 0
    for game in sorted(games):
        before, since = _tallies(history, game, size)
        players += len(before)
        faults = {
            player: f"The {game} chart {problem}."
            for sort in reversed(SORTS)
            for player, problem in chart_faults(
                shown[game, sort], alone[game, sort], sort, before, since
            )
        }
        for player, reason in faults.items():
            audit.fault("charts", player_stream(player), reason)
    return f"{counted(players, 'row')} in {counted(len(games), 'chart')}: as the matches give them."


async def _one_row_a_figure(
    audit: ServerAudit, game: str, sort: Sort, rows: Sequence[ShownRow]
) -> list[ShownRow]:
    """A server counts the ranks along a page, but looks up the first one. So we ask for a page at
    each figure, to check the ranks that it looks up.
    """
    found: list[ShownRow] = []

    async def read(player: str) -> None:
        query = {"sort": sort, "around": player, "limit": 1, "min_position": audit.position}
        found.extend(await audit.remote.page(f"/v1/charts/{game}", ShownRow, **query))

    await audit.each("Ranks", {getattr(row, sort): row.player for row in rows}.values(), read)
    return found


def chart_faults(
    rows: Sequence[ShownRow],
    alone: Sequence[ShownRow],
    sort: Sort,
    before: Mapping[str, Tally],
    since: Mapping[str, Sequence[Tally]],
) -> Iterator[tuple[str, str]]:
    """`since` has each later tally of the players who finished a match while it was being read.

    They may be on two pages or on none, and each can shift another's rank by one.
    """
    order = ranked(before, sort)
    ranks = {player: rank for rank, player, _ in order}
    for row in (*alone, *rows):
        tallies = [*filter(None, [before.get(row.player)]), *since.get(row.player, ())]
        tally = next((each for each in tallies if each.matches == row.matches), None)
        if not tallies:
            yield row.player, "has a row for a player with no charted match"
        elif problem := _wrong_figure(row, tally or tallies[0]):
            yield row.player, problem
        elif row.player not in since and abs(row.rank - ranks[row.player]) > len(since):
            yield row.player, f"shows rank {row.rank}, and the matches give {ranks[row.player]}"
    still = [row.player for row in rows if row.player not in since and row.player in before]
    due = [player for _, player, _ in order if player not in since]
    if missing := set(due) - set(still):
        yield from ((player, "lacks this player's row") for player in sorted(missing))
    elif still != due:
        misplaced = next((a for a, b in zip(still, due, strict=False) if a != b), still[-1])
        row = next(row for row in rows if row.player == misplaced)
        if not _wrong_figure(row, before[misplaced]):
            yield misplaced, "has this player's row twice, or out of order"


def _wrong_figure(row: ShownRow, tally: Tally) -> str | None:
    for name in _FIGURES:
        if (shown := getattr(row, name)) != (due := getattr(tally, name)):
            return f"shows `{name}` as {shown}, and the matches give {due}"
    return None


def _tallies(
    history: History, game: str, size: int
) -> tuple[dict[str, Tally], dict[str, list[Tally]]]:
    """The chart at a size of the log, and every change to it after that."""
    chart: dict[str, Tally] = {}
    before: dict[str, Tally] = {}
    since = defaultdict(list)
    for _, match in history.in_order():
        if match.game == game:
            finish = Finish(game, match.rated, match.players, match.result.podium)
            for player, tally in tallies_after(chart, finish).items():
                chart[player] = tally
                if match.index < size:
                    before[player] = tally
                else:
                    since[player].append(tally)
    return before, since
