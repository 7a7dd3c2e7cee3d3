"""The one row that all nodes of an installation share: its id, and when it was last running."""

from datetime import datetime

from podium.projections.projection import Connection


async def installation_id(connection: Connection) -> str:
    installation: str = await connection.fetchval("select id from installation")
    return installation


async def record_beat(connection: Connection, outage_seconds: float) -> datetime:
    """Returns the end of the last outage, which is a gap between beats of over `outage_seconds`."""
    resumed_at: datetime = await connection.fetchval(
        "update installation set last_beat = clock_timestamp(), resumed_at = case"
        " when clock_timestamp() - last_beat > make_interval(secs => $1)"
        " then clock_timestamp() else resumed_at end returning resumed_at",
        outage_seconds,
    )
    return resumed_at
