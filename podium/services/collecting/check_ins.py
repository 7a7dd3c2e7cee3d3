"""Checking in at a site (F11 to F13, and F16)."""

import hmac
import secrets
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from podium.domain.collecting import collection, visits
from podium.domain.collecting.visits import Area, Point
from podium.domain.games.florence.cards import CardSet
from podium.domain.ledger.entry import player_stream
from podium.domain.ledger.instants import instant
from podium.domain.matches.seats import Id
from podium.domain.records import Record
from podium.domain.replies.collecting import CheckedIn
from podium.domain.shapes import Entropy
from podium.services.accounts.players import lock_player
from podium.services.clock import now, stamp
from podium.services.collecting import pending_store
from podium.services.collecting.card_sets import DEFAULT_SET, CardSets, SetId
from podium.services.collecting.last_visits import last_visit, remember_visit
from podium.services.refusals import account_erased
from podium.services.storage.idempotency import IdempotencyKey, at_most_once, stored_reply
from podium.services.storage.ledger import Ledger, LedgerTransaction, Pending, Write, read_entries


class NewCheckIn(Record, frozen=True):
    """Where the phone is, in degrees on WGS 84. The coordinates are never stored."""

    site: Id
    # The rules check these ranges, since they can tell when the two were swapped.
    lat: Annotated[float, Meta(extra_json_schema={"minimum": -90, "maximum": 90})]
    lon: Annotated[float, Meta(extra_json_schema={"minimum": -180, "maximum": 180})]
    accuracy_m: Annotated[float, Meta(ge=0)]
    set: SetId = DEFAULT_SET
    entropy: Entropy | None = None
    discreet: (
        Annotated[bool, Meta(description="Keeps the visit's time out of the public record.")]
        | UnsetType
    ) = UNSET


class CheckIns:
    def __init__(
        self, ledger: Ledger, card_sets: CardSets, max_speed: float, all_discreet: bool
    ) -> None:
        self._ledger = ledger
        self._card_sets = card_sets
        self._max_speed = max_speed
        self._all_discreet = all_discreet

    async def check_in(
        self, player: str, request: NewCheckIn, idempotency_key: IdempotencyKey | None
    ) -> CheckedIn:
        phone = Point(request.lat, request.lon)
        visits.check_on_earth(phone)
        digest, cards = await self._card_sets.current(request.set)
        async with self._ledger.transaction() as transaction:
            connection = transaction.connection
            # A player's check-ins take turns, so that each sees the one before.
            if not await lock_player(connection, player):
                raise account_erased()
            last = await last_visit(connection, player)
            secret = last.secret if last else secrets.token_bytes(32)
            if idempotency_key:
                # There are few enough positions near a site to try them all against a plain hash.
                idempotency_key = replace(
                    idempotency_key,
                    request_hash=hmac.digest(secret, idempotency_key.request_hash, "sha256"),
                )
                if first := await stored_reply(connection, idempotency_key, CheckedIn):
                    return first

            if (site := cards.sites.get(request.site)) is None:
                raise collection.no_such_site(cards, request.site)
            area = Area(site.lat_e7, site.lon_e7, site.radius_m)
            distance_m = visits.distance_within(site, area.centre, phone, request.accuracy_m)
            if last:
                visits.check_journey(last.area, area, last.seconds_ago, self._max_speed, distance_m)
            await remember_visit(connection, player, area, secret)

            command = collection.CheckIn(
                digest,
                site.id,
                distance_m=int(distance_m),
                accuracy_m=int(request.accuracy_m),
                entropy=request.entropy or None,
            )
            discreet = self._all_discreet or request.discreet is True
            reply = await _grant(transaction, player, cards, command, discreet)

            async def granted() -> CheckedIn:
                return reply

            # The key is stored last. A group commit takes the ledger's lock and then its keys, so
            # the other order could deadlock.
            return await at_most_once(connection, idempotency_key, CheckedIn, granted)


async def _grant(
    transaction: LedgerTransaction,
    player: str,
    cards: CardSet,
    command: collection.CheckIn,
    discreet: bool,
) -> CheckedIn:
    entries = await read_entries(transaction.connection, player_stream(player))
    owned = collection.replay(player, [stored.sealed for stored in entries])
    decided = collection.check_in(owned, cards, command, stamp())
    position = entries[-1].position if entries else 0
    if decided is None:
        return CheckedIn((), position)
    entry, sealed = decided
    [grant] = entry.events
    if discreet:
        publish_at = visits.batch_after(now())
        new = await pending_store.add(transaction.connection, player, grant, publish_at)
        return CheckedIn(new, position, instant(publish_at) if new else UNSET)
    await pending_store.remove(
        transaction.connection, player, [(grant.set, card) for card in grant.cards]
    )
    [position] = await transaction.append(Write([Pending(sealed, owned.head.hash)]))
    return CheckedIn(grant.cards, position)
