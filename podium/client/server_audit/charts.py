"""Works every chart out again from the matches and rulings that were proved."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import msgspec

from podium.client.server_audit.audit import LIVE_MARGIN, ServerAudit
from podium.client.server_audit.chart_book import ChartBook, learn_conduct
from podium.client.server_audit.steady import read_between_rulings
from podium.domain.audit.findings import counted
from podium.domain.ledger.entry import player_stream
from podium.domain.matches.chart import SORTS, Sort, Tally, ranked
from podium.domain.matches.seats import Id

_FIGURES = ("points", "wins", "matches", "rating", "provisional")


class _Game(msgspec.Struct):
    id: Id


class ShownRow(msgspec.Struct):
    """A released server does not say what is `provisional`."""

    rank: int
    player: Id
    points: int
    wins: int
    matches: int
    rating: int
    provisional: bool | None = None


class _View(NamedTuple):
    """One of the ways to ask for a game's chart."""

    game: str
    sort: Sort
    established_only: bool


class _Shown(NamedTuple):
    rows: list[ShownRow]
    alone: list[ShownRow]


async def check_charts(audit: ServerAudit) -> str | None:
    history = audit.history
    await learn_conduct(audit)
    games = {game.id for game in await audit.remote.page("/v1/games", _Game)}
    games |= {match.game for match in history.finished.values()}
    filters = (False,) if history.of_a_released_server else (True, False)
    views = [
        _View(g, sort, only) for g in sorted(games) for only in filters for sort in SORTS[::-1]
    ]
    found = await read_between_rulings(
        audit, "match:", partial(_read, audit, views), but=audit.lacking
    )
    if found is None:
        return None
    shown, size = found
    book, faults = ChartBook(history, size), {}
    # A game's chart rests on its own matches alone, so one that is not installed spoils no other.
    unchecked = set(audit.lacking.values())
    for view, (rows, alone) in shown.items():
        if view.game in unchecked:
            continue
        before, since = book.before[view.game], book.since[view.game]
        if view.established_only:
            before = {player: tally for player, tally in before.items() if not tally.provisional}
            since = {player: later for player, later in since.items() if not later[-1].provisional}
        for player, problem in chart_faults(rows, alone, view.sort, before, since):
            which = " without provisional rows" if view.established_only else ""
            faults[view.game, player] = f"The {view.game} chart{which} {problem}."
    for (_, player), reason in faults.items():
        audit.fault("charts", player_stream(player), reason)
    checked = games - unchecked
    figures = counted(sum(len(book.before[game]) for game in checked), "row")
    held = f"{figures} in {counted(len(checked), 'chart')}: as the matches give them."
    return f"{held} Not checked: {', '.join(sorted(unchecked)):.200}." if unchecked else held


async def _read(audit: ServerAudit, views: Sequence[_View]) -> dict[_View, _Shown]:
    return {view: await _read_one(audit, view) for view in views}


async def _read_one(audit: ServerAudit, view: _View) -> _Shown:
    """A server counts the ranks along a page, but looks up the first one. So we also ask for a page
    at each figure, to check the ranks that it looks up.
    """
    path, at_most = f"/v1/charts/{view.game}", len(audit.history.players()) + LIVE_MARGIN
    query = {
        "sort": view.sort,
        "provisional": "false" if view.established_only else None,
        "min_position": audit.position or 0,
    }
    rows = [row async for row in audit.remote.items(path, ShownRow, at_most, **query)]
    alone: list[ShownRow] = []

    async def read(player: str) -> None:
        alone.extend(await audit.remote.page(path, ShownRow, around=player, limit=1, **query))

    await audit.each("Ranks", {getattr(row, view.sort): row.player for row in rows}.values(), read)
    return _Shown(rows, alone)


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
            yield row.player, "has a row for a player with no charted match, or who is left out"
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
        if (shown := getattr(row, name)) not in (None, due := getattr(tally, name)):
            return f"shows `{name}` as {shown}, and the matches give {due}"
    return None
