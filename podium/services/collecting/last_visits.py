"""The site of each player's last check-in, from which the next one must be reachable."""

from podium.domain.collecting.visits import Area
from podium.domain.records import Record
from podium.projections.projection import Connection


class LastVisit(Record, frozen=True):
    area: Area
    seconds_ago: float
    secret: bytes


async def last_visit(connection: Connection, player: str) -> LastVisit | None:
    row = await connection.fetchrow(
        "select lat_e7, lon_e7, radius_m, extract(epoch from clock_timestamp() - at)::float8,"
        " secret from last_visits where player = $1",
        player,
    )
    return LastVisit(Area(row[0], row[1], row[2]), row[3], row[4]) if row else None


async def remember_visit(connection: Connection, player: str, area: Area, secret: bytes) -> None:
    await connection.execute(
        "insert into last_visits values ($1, $2, $3, $4, clock_timestamp(), $5)"
        " on conflict (player)"
        " do update set (lat_e7, lon_e7, radius_m, at) = ($2, $3, $4, excluded.at)",
        player,
        area.lat_e7,
        area.lon_e7,
        area.radius_m,
        secret,
    )
