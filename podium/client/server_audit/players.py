"""Checks what the server shows of each player: podiums and collected cards."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from typing import TypeVar

import msgspec

from podium.client.server_audit.audit import LIVE_MARGIN, ServerAudit
from podium.client.server_audit.history import History, ProvedCollection
from podium.client.server_audit.remote import BadReply
from podium.domain.audit.findings import counted
from podium.domain.ledger.entry import match_stream, player_stream
from podium.domain.matches.chart import is_charted
from podium.domain.matches.seats import Id

T = TypeVar("T")

_DEFAULT_SET = "florence"


class _Place(msgspec.Struct, frozen=True):
    match: Id
    game: str
    rated: bool
    charted: bool
    place: int
    score: int
    finished_at: str
    hash: str


class _Card(msgspec.Struct, frozen=True):
    card: str
    source: str
    seq: int | None = None
    hash: str | None = None


async def check_podiums(audit: ServerAudit) -> str:
    history, shown = audit.history, dict[str, list[_Place]]()
    size, players = history.size, history.players()

    async def read(player: str) -> None:
        path, at_most = f"/v1/players/{player}/podiums", len(history.finished) + LIVE_MARGIN
        shown[player] = [place async for place in _items(audit, path, _Place, at_most)]

    await audit.each("Podiums", players, read)
    await audit.catch_up()
    proved = _places(history)
    for player in players:
        due = {p for p in proved[player] if history.finished[p.match].index < size}
        wrong = {p.match: "is missing" for p in due - set(shown[player])}
        for place in Counter(shown[player]) - Counter(proved[player]):
            wrong[place.match] = "is not one that the log's entries give"
        for match_id, problem in sorted(wrong.items()):
            if (stream := match_stream(match_id)) not in audit.unproved:
                audit.fault("podiums", stream, f"The podium place of player {player} {problem}.")
    places = counted(sum(map(len, shown.values())), "place")
    return f"{places} of {counted(len(players), 'player')}: as the matches give them."


async def check_cards(audit: ServerAudit) -> str:
    history, shown = audit.history, dict[tuple[str, str], list[_Card]]()
    due = {player: set(_cards(each)) for player, each in history.collections.items()}
    players = history.players()

    async def read(player: str) -> None:
        for card_set in {_DEFAULT_SET} | {card_set for card_set, _ in due.get(player, ())}:
            path = f"/v1/players/{player}/collection"
            cards = _items(audit, path, _Card, LIVE_MARGIN, set=card_set)
            shown[player, card_set] = [card async for card in cards]

    await audit.each("Cards", players, read)
    await audit.catch_up()
    collected = 0
    for (player, card_set), cards in sorted(shown.items()):
        if (stream := player_stream(player)) in audit.unproved:
            continue
        granted = _cards(history.collections.get(player, ProvedCollection()))
        # A later version of a set may give everyone a card that once had to be collected.
        base = {card.card for card in cards if card.source == "base"}
        held = {(card_set, card) for card in cards if card.source != "base"}
        collected += len(held)
        for _, card in held - set(granted):
            audit.fault("cards", stream, f"No grant in the log gives it {card.card!a:.80}.")
        for granted_set, card in due.get(player, set()) - held:
            if granted_set == card_set and card.card not in base:
                reason = f"The collection lacks {card.card!a:.80} as it was granted."
                audit.fault("cards", stream, reason, card.seq)
    return f"{counted(collected, 'collected card')}: each as it was granted."


async def _items(
    audit: ServerAudit, path: str, shape: type[T], at_most: int, **params: object
) -> AsyncIterator[T]:
    try:
        listed = audit.remote.items(path, shape, at_most, min_position=audit.position, **params)
        async for item in listed:
            yield item
    except BadReply as reply:
        # The server answers 404 for an erased player who has nothing to list.
        if reply.status != 404:
            raise


def _places(history: History) -> defaultdict[str, list[_Place]]:
    places = defaultdict(list)
    for match_id, match in history.finished.items():
        about = (match_id, match.game, match.rated, is_charted(match.rated, match.players))
        for placing in match.result.podium:
            if player := match.players[placing.seat]:
                place = _Place(*about, placing.place, placing.score, match.finished_at, match.hash)
                places[player].append(place)
    return places


def _cards(collection: ProvedCollection) -> list[tuple[str, _Card]]:
    """Each card comes with its set."""
    return [
        (
            each.set,
            _Card(each.card, "check_in", each.seq, collection.grants[each.seq - 1].leaf.hash),
        )
        for each in collection.cards
    ]
