"""Quick matches for the public log, and an operator who meddles with the database."""

import uuid
from contextlib import contextmanager

from podium.domain.log.notes import Checkpoint, VerifierKey
from podium.domain.log.tree import Frontier
from tests.support.clients import ME, invite, ok
from tests.support.service import sql


def started(host, guest, game="pig", **fields):
    return guest.do("join", host.create(game, [ME, invite(guest)], **fields))


def finished(winner, loser, game="pig", **fields):
    match = loser.do("resign", started(winner, loser, game, **fields))
    # A race can go on with one car.
    return winner.do("resign", match) if match["status"] == "playing" else match


def key_of(client):
    return VerifierKey.parse(client.get("/v1/log/key").text)


def head_of(client):
    reply = client.get("/v1/log/checkpoint")
    assert reply.status_code == 200, reply.text
    return Checkpoint.open(reply.text, key_of(client))


def leaves_of(client, size):
    leaves = []
    while len(leaves) < size:
        leaves += ok(client.get("/v1/log/leaves", params={"start": len(leaves)}))["items"]
    return leaves[:size]


def root_of(leaves):
    return Frontier().append(leaf.encode() for leaf in leaves)[0].root


def meddle(database_url, statements):
    """Runs SQL with the append-only triggers out of the way, as a superuser can."""
    script = f"begin set local session_replication_role = replica; {statements}; end"
    sql(database_url, f"do $meddle$ {script} $meddle$")


@contextmanager
def backup_of(servers, service):
    """The URL of a copy of the service's database, which no node may be using."""
    name, source = f"podium_{uuid.uuid4().hex}", service.sql("select current_database()")[0][0]
    sql(servers.database_url, f"create database {name} template {source}")
    try:
        yield servers.url_of(name)
    finally:
        sql(servers.database_url, f"drop database {name} with (force)")


@contextmanager
def undoing(service):
    """Puts every table back afterwards, and the log's last head too, while nodes keep running."""
    schema, url = f"before_{uuid.uuid4().hex}", service.database_url
    public = "select tablename from pg_tables where schemaname = 'public'"
    tables = [row[0] for row in service.sql(public)]
    _await_signing(service)
    heads = {file: file.read_bytes() for file in service.settings["data_dir"].glob("log/*/last-*")}
    copies = "; ".join(f"create table {schema}.{table} as table {table}" for table in tables)
    # Each statement has a snapshot of its own, so the logs and projections have to stand still.
    still = "lock log_state, record_state, checkpoints"
    meddle(url, f"{still}; create schema {schema}; {copies}")
    try:
        yield
    finally:
        back = [
            f"delete from {table}; insert into {table} overriding system value"
            f" table {schema}.{table}"
            for table in tables
        ]
        # With nothing left to sign, no node touches the file before the tables are back.
        _await_signing(service)
        for file, head in heads.items():
            file.write_bytes(head)
        meddle(url, f"{still}; {'; '.join(back)}")


def _await_signing(service):
    for log in ("matches", "records"):
        service.nodes[0].client().get(f"/v1/log/checkpoint?min_position=0&log={log}")


def check_in_somewhere(player, site=0):
    feature = ok(player.get("/v1/sites"))["features"][site]
    lon, lat = feature["geometry"]["coordinates"]
    fix = {"site": feature["id"], "lat": lat, "lon": lon, "accuracy_m": 5}
    assert ok(player.post("/v1/check-ins", json=fix))["granted"]
