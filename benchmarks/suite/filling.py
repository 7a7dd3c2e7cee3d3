"""Fills a database with real, short, rated Florence matches, without going through the API."""

import random
import secrets

import asyncpg

from podium.domain.ledger.entry import ENGINE
from podium.domain.matches import commands as c
from podium.domain.matches import referee
from podium.domain.matches.game import Entrant
from podium.domain.matches.seats import MySeat, OpenSeat
from podium.services.clock import new_id, stamp
from podium.services.runtime.database import migrate
from podium.system.installed import installed_games, seeded_box

ENTRIES_IN_A_MATCH = 20
_MATCHES_IN_A_COPY = 500


async def fill(url, entries):
    """One match for each two players. Returns the ids of the players and of the matches."""
    await migrate(url)
    box, luck = seeded_box(installed_games().newest["florence"]), random.Random(1)
    players = [new_id() for _ in range(2 * entries // ENTRIES_IN_A_MATCH)]
    matches, rows, position = [], [], 0
    connection = await asyncpg.connect(url)
    await connection.copy_records_to_table(
        "players", columns=("id", "name", "name_key"), records=[(p, p, p) for p in players]
    )
    for host, guest in zip(players[::2], players[1::2], strict=True):
        for step in _match(box, host, guest, luck):
            position += 1
            rows.append(row_of(step, position))
        matches.append(step.match.id)
        if len(matches) % _MATCHES_IN_A_COPY == 0 or guest == players[-1]:
            await connection.copy_records_to_table("entries", records=rows)
            rows = []
    await connection.close()
    return players, matches


def row_of(step, position):
    sealed, seed = step.sealed, step.match.seed if step.entry.seq == 1 else None
    milestone = any(type(event) in c.MATCH_EVENT_TYPES for event in step.entry.events)
    digest, body = bytes.fromhex(sealed.hash), sealed.body.decode()
    return position, sealed.stream, sealed.seq, digest, body, seed, milestone


def _match(box, host, guest, luck):
    edition = box.edition
    create = c.Create(
        game=edition.id,
        rules=edition.rules,
        options=box.options,
        content=box.digests,
        seats=(MySeat(), OpenSeat()),
        rated=True,
        clock=c.Clock(c.DAY_SECONDS),
    )
    seed = secrets.token_bytes(32)
    steps = [referee.open_match(new_id(), edition, box.content, seed, host, create, stamp())]

    def take(actor, command):
        steps.append(referee.execute(steps[-1].match, actor, command, stamp()))
        return steps[-1].match

    match = take(guest, c.Join(1))
    match = take(ENGINE, referee.start_command(match, [Entrant(), Entrant()]))
    while len(steps) < ENTRIES_IN_A_MATCH - 1 and not match.over:
        [seat] = match.decisions
        action = luck.choice(edition.game.legal_actions(match.state, seat))
        match = take(match.players[seat], c.Act(seat, action))
    if not match.over:
        seat = luck.randrange(2)
        take(match.players[seat], c.Resign(seat))
    return steps
