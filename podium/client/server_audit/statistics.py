"""Checks each player's ratings, the records between players, and how many hold each card."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Collection
from itertools import combinations
from typing import TypeVar

import msgspec

from podium.client.server_audit.audit import LIVE_MARGIN, ServerAudit
from podium.client.server_audit.chart_book import Change, ChartBook, in_force
from podium.client.server_audit.history import History
from podium.client.server_audit.steady import read_between_rulings
from podium.domain.audit.findings import counted
from podium.domain.ledger.entry import player_stream
from podium.domain.matches.chart import is_charted
from podium.domain.matches.seats import Id

Key = TypeVar("Key")
Shown = TypeVar("Shown")
Pair = tuple[str, str]

# One race of twelve makes 66 pairs. The places that they are counted from are all checked.
MAX_PAIRS = 1000
_DEFAULT_SET = "florence"


class _Versus(msgspec.Struct):
    matches: int
    wins: int
    losses: int
    draws: int


class _Card(msgspec.Struct):
    holders: int


class _Site(msgspec.Struct):
    cards: list[Id]


class _Feature(msgspec.Struct):
    properties: _Site


class _Map(msgspec.Struct):
    features: list[_Feature]


async def check_ratings(audit: ServerAudit) -> str | None:
    history = audit.history
    charted = (m for m in history.finished.values() if is_charted(m.rated, m.players))
    players = sorted({str(player) for match in charted for player in match.players})

    async def read(player: str) -> list[Change]:
        path, at_most = f"/v1/players/{player}/ratings", len(history.finished) + LIVE_MARGIN
        items = audit.remote.items(path, Change, at_most, min_position=audit.position or 0)
        return [change async for change in items][::-1]

    if (found := await _read_each(audit, "Ratings", "match:", lambda: players, read)) is None:
        return None
    shown, size = found
    book = ChartBook(history, size)
    for player, changes in sorted(shown.items()):
        due = book.changes[player]
        at_least = sum(history.finished[change.match].index < size for change in due)
        if changes != due[: max(at_least, len(changes))]:
            reason = "Its list of ratings is not the one that the matches give."
            audit.fault("ratings", player_stream(player), reason)
    changes_shown = counted(sum(map(len, shown.values())), "change")
    return f"{changes_shown} of {counted(len(shown), 'player')}: as the matches give them."


async def check_versus(audit: ServerAudit) -> str | None:
    history = audit.history
    pairs = sorted(_meetings(history, history.size))
    drawn = secrets.SystemRandom().sample(pairs, min(len(pairs), MAX_PAIRS))

    async def read(pair: Pair) -> _Versus:
        path = "/v1/players/{}/versus/{}".format(*pair)
        return await audit.remote.read(path, _Versus, min_position=audit.position or 0)

    if (found := await _read_each(audit, "Pairs", "match:", lambda: drawn, read)) is None:
        return None
    shown, size = found
    least, most = _meetings(history, size), _meetings(history, history.size)
    for pair, record in sorted(shown.items()):
        for name, figure in msgspec.structs.asdict(record).items():
            if not least[pair][name] <= figure <= most[pair][name]:
                given = f"the matches give {least[pair][name]}"
                reason = f"Its record against {pair[1]} shows `{name}` as {figure}, and {given}."
                audit.fault("versus", player_stream(pair[0]), reason)
    some = f", drawn by lot from {len(pairs):,}" if len(drawn) < len(pairs) else ""
    return f"{counted(len(drawn), 'pair')} of players{some}: as the matches give them."


async def check_holders(audit: ServerAudit) -> str | None:
    history = audit.history
    if history.of_a_released_server:
        return None
    sites = (await audit.remote.read("/v1/sites", _Map)).features
    on_the_map = {(_DEFAULT_SET, card) for site in sites for card in site.properties.cards}

    def cards() -> list[Pair]:
        return sorted(on_the_map | _holders(history, history.size).keys())

    async def read(card: Pair) -> int:
        query = {"set": card[0], "min_position": audit.position or 0}
        return (await audit.remote.read(f"/v1/cards/{card[1]}", _Card, **query)).holders

    if (found := await _read_each(audit, "Holders", "player:", cards, read)) is None:
        return None
    shown, size = found
    least, most = _holders(history, size), _holders(history, history.size)
    for card, holders in sorted(shown.items()):
        if not least[card] <= holders <= most[card]:
            reason = f"{card[1]} is shown with {holders} holders, and grants give {least[card]}."
            audit.fault("holders", None, reason)
    return f"{counted(len(shown), 'card')}: held by as many as the grants give."


async def _read_each(
    audit: ServerAudit,
    what: str,
    streams: str,
    keys: Callable[[], Collection[Key]],
    read: Callable[[Key], Awaitable[Shown]],
) -> tuple[dict[Key, Shown], int] | None:
    async def read_all() -> dict[Key, Shown]:
        shown = {}

        async def read_one(key: Key) -> None:
            shown[key] = await read(key)

        await audit.each(what, keys(), read_one)
        return shown

    if audit.history.of_a_released_server:
        return None
    return await read_between_rulings(audit, streams, read_all)


def _meetings(history: History, size: int) -> defaultdict[Pair, Counter[str]]:
    """Each pair's record at a size of the log, as the one with the lower id sees it."""
    records, voided = defaultdict[Pair, Counter[str]](Counter), history.voided()
    for match_id, match in history.finished.items():
        if match.index < size and match_id not in voided:
            places = {match.players[placing.seat]: placing.place for placing in match.result.podium}
            for one, other in combinations(sorted(filter(None, places)), 2):
                lead = places[other] - places[one]
                outcome = "wins" if lead > 0 else "losses" if lead < 0 else "draws"
                records[one, other].update(("matches", outcome))
    return records


def _holders(history: History, size: int) -> Counter[Pair]:
    """The holders of each set's cards at a size of the log."""
    revoked, holders = in_force(history).revoked, Counter[Pair]()
    for player, collection in history.collections.items():
        kept = (card for card in collection.cards if card.seq > revoked.get(player, 0))
        holders.update({(c.set, c.card) for c in kept if collection.grants[c.seq - 1].index < size})
    return holders
