"""Checking in at a site (F11 to F13)."""

import hmac
import secrets
from typing import Annotated

import msgspec
from msgspec import Meta
from msgspec.structs import astuple, replace

from podium.domain.collecting import collection, visits
from podium.domain.collecting.visits import Area, Point
from podium.domain.games.florence.cards import CardSet
from podium.domain.ledger.entry import player_stream
from podium.domain.matches.seats import Id
from podium.domain.records import Record
from podium.domain.shapes import Entropy
from podium.projections.projection import Connection
from podium.services.clock import stamp
from podium.services.collecting.card_sets import DEFAULT_SET, CardSets, SetId
from podium.services.refusals import account_erased
from podium.services.storage.idempotency import IdempotencyKey, at_most_once, first_use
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


class CheckedIn(Record, frozen=True):
    """`granted` has the ids of the new cards: none on a repeat visit."""

    granted: tuple[str, ...]
    position: int


class _LastVisit(Record, frozen=True):
    area: Area
    seconds_ago: float
    secret: bytes


class CheckIns:
    def __init__(self, ledger: Ledger, card_sets: CardSets, max_speed: float) -> None:
        self._ledger = ledger
        self._card_sets = card_sets
        self._max_speed = max_speed

    async def check_in(
        self, player: str, request: NewCheckIn, idempotency_key: IdempotencyKey | None
    ) -> CheckedIn:
        phone = Point(request.lat, request.lon)
        visits.check_on_earth(phone)
        digest, cards = await self._card_sets.current(request.set)
        async with self._ledger.transaction() as transaction:
            connection = transaction.connection
            last = await _lock_last_visit(connection, player)
            secret = last.secret if last else secrets.token_bytes(32)
            if idempotency_key:
                # There are few enough positions near a site to try them all against a plain hash.
                idempotency_key = replace(
                    idempotency_key,
                    request_hash=hmac.digest(secret, idempotency_key.request_hash, "sha256"),
                )
                if first := await first_use(connection, idempotency_key):
                    return msgspec.json.decode(first["reply"], type=CheckedIn)

            if (site := cards.sites.get(request.site)) is None:
                raise collection.no_such_site(cards, request.site)
            area = Area(site.lat_e7, site.lon_e7, site.radius_m)
            distance_m = visits.distance_within(site, area.centre, phone, request.accuracy_m)
            if last:
                visits.check_journey(last.area, area, last.seconds_ago, self._max_speed, distance_m)
            await _remember_visit(connection, player, area, secret)

            fix = (int(distance_m), int(request.accuracy_m))
            command = collection.CheckIn(digest, site.id, *fix, entropy=request.entropy or None)
            reply = await _grant(transaction, player, cards, command)

            async def granted() -> CheckedIn:
                return reply

            # The key is stored last. A group commit takes the ledger's lock and then its keys, so
            # the other order could deadlock.
            return await at_most_once(connection, idempotency_key, CheckedIn, granted)


async def _grant(
    transaction: LedgerTransaction, player: str, cards: CardSet, command: collection.CheckIn
) -> CheckedIn:
    entries = await read_entries(transaction.connection, player_stream(player))
    owned = collection.replay(player, [stored.sealed for stored in entries])
    decided = collection.check_in(owned, cards, command, stamp())
    if decided is None:
        return CheckedIn((), entries[-1].position if entries else 0)
    entry, sealed = decided
    [position] = await transaction.append(Write([Pending(sealed, owned.head.hash)]))
    return CheckedIn(entry.events[0].cards, position)


async def _lock_last_visit(connection: Connection, player: str) -> _LastVisit | None:
    """Makes a player's check-ins take turns on every node, so that each sees the one before."""
    if not await connection.fetchval(
        "select true from players where id = $1 for no key update", player
    ):
        raise account_erased()
    row = await connection.fetchrow(
        "select lat_e7, lon_e7, radius_m, extract(epoch from clock_timestamp() - at)::float8,"
        " secret from last_visits where player = $1",
        player,
    )
    return _LastVisit(Area(row[0], row[1], row[2]), row[3], row[4]) if row else None


async def _remember_visit(connection: Connection, player: str, area: Area, secret: bytes) -> None:
    await connection.execute(
        "insert into last_visits values ($1, $2, $3, $4, clock_timestamp(), $5)"
        " on conflict (player)"
        " do update set (lat_e7, lon_e7, radius_m, at) = ($2, $3, $4, excluded.at)",
        *(player, *astuple(area), secret),
    )
