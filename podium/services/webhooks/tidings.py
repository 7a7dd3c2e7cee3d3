"""What entries mean for the players in them, as the bodies of webhooks' messages."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import msgspec

from podium.domain.championships.audience import audience_of
from podium.domain.championships.state import Championship
from podium.domain.matches import commands as c
from podium.domain.matches.match import Match
from podium.domain.matches.seats import InviteSeat
from podium.domain.replies.webhooks import WebhookData, WebhookMessage
from podium.projections.match_list import Listing
from podium.projections.projection import Recorded
from podium.services.webhooks.webhook_store import Message, Subscription


class Tiding(NamedTuple):
    entry: Recorded
    body: WebhookMessage


def of_match(entry: Recorded, listing: Listing) -> Iterator[Tiding]:
    """A challenge that has been answered by now, as the queue's are at once, is no news."""
    data = partial(_data, entry, game=listing.created.game, match=listing.id)
    if entry.seq == 1 and listing.status == "waiting":
        for number, seat in enumerate(listing.created.seats):
            if isinstance(seat, InviteSeat) and listing.players[number] is None:
                told = data(player=seat.player, seat=number, challenger=listing.creator)
                yield Tiding(entry, WebhookMessage("challenge", entry.at, told))
    for ended in entry.events_of(c.MatchEnded):
        for number, player in enumerate(listing.players):
            if player and ended.result:
                told = data(player=player, seat=number, result=ended.result)
                yield Tiding(entry, WebhookMessage("result", entry.at, told))


def of_turn(entry: Recorded, match: Match, seat: int, deadline: str | None) -> Tiding:
    """`entry` gave the seat the choice that is open to it."""
    game, player = match.created.game, match.players[seat]
    told = _data(entry, player=player, game=game, match=match.id, seat=seat, deadline=deadline)
    return Tiding(entry, WebhookMessage("turn", entry.at, told))


def of_championship(entry: Recorded, championship: Championship) -> Iterator[Tiding]:
    game, events = championship.terms.game, [event["type"] for event in entry.events]
    for player in audience_of(championship, entry.actor, entry.events):
        told = _data(entry, player=player, game=game, championship=championship.id, events=events)
        yield Tiding(entry, WebhookMessage("championship", entry.at, told))


def _data(entry: Recorded, **fields: Any) -> WebhookData:
    return WebhookData(seq=entry.seq, position=entry.position, **fields)


def addressed(tidings: Iterable[Tiding], subscriptions: Sequence[Subscription]) -> list[Message]:
    """A message's id follows from what it tells, so it is the same whenever it is made."""
    of_player = defaultdict[str, list[Subscription]](list)
    for each in subscriptions:
        of_player[each.player].append(each)
    messages = []
    for entry, body in tidings:
        for webhook, player, events, since in of_player[body.data.player]:
            if body.type in events and entry.position > since:
                digest = hashlib.sha256(f"{webhook} {player} {body.type} {entry.hash}".encode())
                message_id, encoded = f"msg_{digest.hexdigest()[:32]}", msgspec.json.encode(body)
                messages.append(Message(message_id, webhook, player, body.type, encoded))
    return messages
